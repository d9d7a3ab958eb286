// Monaco's core API only: no contributions, no language services, no minimap.
// This is a yardstick, not study software: it leaks the hidden text.
import { editor as Editor, languages, Range, type Position } from 'monaco-editor/editor/editor.api.js';
import './monaco.css';
import snippet from './RangeFinder.java';
import { events, recorder, tokenize, windowAt, type Sharp } from './window';

const BUGGY = 14;
const lines = snippet.trimEnd().split('\n');
const length = Number(new URLSearchParams(location.search).get('lines') ?? lines.length);

Object.assign(self, {
  events,
  MonacoEnvironment: { getWorker: (): Worker => new Worker('monaco-worker.js', { type: 'module' }) },
});

const state: languages.IState = { clone: () => state, equals: () => true };
languages.register({ id: 'java' });
languages.setTokensProvider('java', {
  getInitialState: () => state,
  tokenize: (line) => ({
    endState: state,
    tokens: tokenize(line).map((token) => ({ startIndex: token.from, scopes: token.kind })),
  }),
});

const model = Editor.createModel(Array.from({ length }, (_, i) => lines[i % lines.length]).join('\n'), 'java');
const editor = Editor.create(document.getElementById('editor') as HTMLElement, {
  model,
  fontFamily: '"DejaVu Sans Mono", monospace', fontSize: 16, lineHeight: 24,
  lineNumbers: 'off', lineDecorationsWidth: 0, glyphMargin: false, folding: false,
  minimap: { enabled: false }, overviewRulerLanes: 0, overviewRulerBorder: false,
  renderLineHighlight: 'none', renderWhitespace: 'none', matchBrackets: 'never',
  bracketPairColorization: { enabled: false }, guides: { indentation: false },
  occurrencesHighlight: 'off', selectionHighlight: false, scrollBeyondLastLine: false,
});
editor.createDecorationsCollection([
  { range: new Range(BUGGY, 1, BUGGY, 1), options: { isWholeLine: true, className: 'buggy' } },
]);

const decorations = editor.createDecorationsCollection();
const place = recorder((sharp) => decorations.set(sharp ? [{
  range: new Range(sharp.line, sharp.from + 1, sharp.line, sharp.to + 1),
  options: { inlineClassName: 'sharp' },
}] : []));
const at = ({ lineNumber, column }: Position): Sharp | null =>
  windowAt(lineNumber, model.getLineContent(lineNumber), column - 1);

editor.onMouseMove(({ target }) =>
  place(target.type === Editor.MouseTargetType.CONTENT_TEXT ? at(target.position) : null));
editor.onMouseLeave(() => place(null));
editor.onDidChangeCursorPosition(({ position }) => place(at(position)));

// Monaco has no edit filter: undo whatever reaches beyond the buggy line.
editor.onDidChangeModelContent(({ changes, isUndoing }) => {
  const allowed = changes.every(({ range, text }) =>
    range.startLineNumber === BUGGY && range.endLineNumber === BUGGY && !text.includes('\n'));
  if (allowed) events.push({ type: 'edit', at: performance.now(), detail: model.getLineContent(BUGGY) });
  else if (!isUndoing) queueMicrotask(() => model.undo());
});
