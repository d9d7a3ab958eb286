// A simple lexer, the window rule and the event log.
const RADIUS = 3;
const IDLE_MS = 3000;
const KEYWORD = /^(public|class|static|int|if|else|while|return|throw|new|null)$/;
const TOKEN = /"[^"]*"?|\w+|\/\/|[=!<>]=|&&|\|\||\S/g;

export interface Token { from: number; to: number; kind: string }
export interface Sharp { line: number; from: number; to: number }

export const events: { type: string; at: number; detail: Sharp | string | null }[] = [];

export function tokenize(line: string): Token[] {
  let comment = false;
  return Array.from(line.matchAll(TOKEN), ({ 0: text, index: from }) => {
    comment ||= text === '//';
    const kind = comment ? 'comment' : KEYWORD.test(text) ? 'keyword'
      : text[0] === '"' ? 'string' : /^\d/.test(text) ? 'number' : 'plain';
    return { from, to: from + text.length, kind };
  });
}

/** The tokens revealed around a column, or null when the column is outside the line's text. */
export function windowAt(line: number, text: string, column: number): Sharp | null {
  const tokens = tokenize(text);
  if (!tokens.length || column < tokens[0].from || column > text.length) return null;
  const centre = tokens.findLastIndex((token) => token.from <= column);
  const [first, last] = [Math.max(0, centre - RADIUS), Math.min(tokens.length - 1, centre + RADIUS)];
  return { line, from: tokens[first].from, to: tokens[last].to };
}

/** Returns a function that places the window. It logs and draws only when the window changes. */
export function recorder(draw: (sharp: Sharp | null) => void): (sharp: Sharp | null) => void {
  let shown = '';
  let timer: number | undefined;
  const show = (sharp: Sharp | null): void => {
    const key = sharp ? `${sharp.line}:${sharp.from}:${sharp.to}` : '';
    if (key === shown) return;
    shown = key;
    events.push({ type: sharp ? 'unblur' : 'blur', at: performance.now(), detail: sharp });
    draw(sharp);
  };
  return (sharp) => {
    clearTimeout(timer);
    if (sharp) timer = window.setTimeout(show, IDLE_MS, null);
    show(sharp);
  };
}
