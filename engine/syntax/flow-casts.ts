import ts from 'typescript';

const TOKEN_EXPECTED = 1005;

/** Longer than any type that is written in a cast. */
const MAX_TYPE_LENGTH = 2000;

/** Where the casts' types start. The parser takes `(x: T)` for an arrow function without its arrow, and stops at the colon of `(x.y: T)`. */
function castStarts(tree: ts.SourceFile, errors: readonly ts.Diagnostic[]): number[] {
  const starts = errors.flatMap(({ code, start = 0, messageText }) =>
    code === TOKEN_EXPECTED && messageText === "')' expected." && tree.text[start] === ':' ? [start] : [],
  );
  const visit = (node: ts.Node): void => {
    if (ts.isArrowFunction(node) && node.equalsGreaterThanToken.pos === node.equalsGreaterThanToken.end) {
      const [only, second] = node.parameters;
      if (only?.type && !second) starts.push(only.name.end);
    }
    ts.forEachChild(node, visit);
  };
  visit(tree);
  return starts.sort((a, b) => a - b);
}

/** The text with spaces for the types of those Flow casts, `(value: Type)`, that the parser stumbled over. */
export function blankFlowCasts(tree: ts.SourceFile, errors: readonly ts.Diagnostic[]): string {
  const { text } = tree;
  let result = '';
  for (const start of castStarts(tree, errors)) {
    if (start < result.length) continue;
    let depth = 1;
    const rest = text.slice(start, start + MAX_TYPE_LENGTH);
    const close = [...rest.matchAll(/[()]/g)].find(([bracket]) => (depth += bracket === '(' ? 1 : -1) === 0);
    if (close) result += text.slice(result.length, start) + rest.slice(0, close.index).replace(/[^\n]/g, ' ');
  }
  return result + text.slice(result.length);
}
