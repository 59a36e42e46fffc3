/** The part of an editor's change event that says how lines move. Positions are 0-based. */
export interface Edit {
  range: { start: { line: number; character: number }; end: { line: number; character: number } };
  text: string;
}

/** Where 1-based lines stand after these edits. A line that was deleted goes to the place of the deletion. */
export function lineMover(edits: readonly Edit[]): (line: number) => number {
  const moves = edits
    .map(({ range: { start, end }, text }) => ({ start, end, added: text.split('\n').length - 1 }))
    .filter(({ start, end, added }) => added > 0 || end.line > start.line);
  return (line) =>
    moves.reduce((index, { start, end, added }) => {
      const isBelow = index > end.line || (index === end.line && end.character === 0);
      return isBelow ? index + added - (end.line - start.line) : Math.min(index, start.line + added);
    }, line - 1) + 1;
}
