// Writes the page to dist/, compressed with brotli as Unblur's own files are.
import { mkdirSync, writeFileSync } from 'node:fs';
import { brotliCompressSync } from 'node:zlib';
import { buildSync } from 'esbuild';

const PAGE =
  '<!doctype html><html lang="en"><meta charset="utf-8"><title>Monaco</title>' +
  '<link rel="icon" href="data:,"><link rel="stylesheet" href="monaco.css">' +
  '<script type="module" src="monaco.js"></script><div id="editor"></div>';

const { outputFiles } = buildSync({
  entryPoints: { monaco: 'src/monaco.ts', 'monaco-worker': 'monaco-editor/editor/editor.worker.js' },
  bundle: true,
  minify: true,
  format: 'esm',
  legalComments: 'none',
  loader: { '.ttf': 'file', '.java': 'text' },
  outdir: 'dist',
  write: false,
});
mkdirSync('dist', { recursive: true });
for (const { path, contents } of [...outputFiles, { path: 'dist/index.html', contents: PAGE }]) {
  writeFileSync(`${path}.br`, brotliCompressSync(contents));
}
