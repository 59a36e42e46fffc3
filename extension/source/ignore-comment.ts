interface Surroundings {
  file: string;
  /** The text of some lines before the finding's. */
  above: string;
  line: string;
}

/** Between JSX tags a `//` comment would be text on the page. This tells by how the line above ends, without parsing. */
function isBetweenTags({ file, above, line }: Surroundings): boolean {
  if (!/\.(?:[cm]?js|[jt]sx)$/i.test(file)) return false;
  const previous = above.trimEnd().split('\n').at(-1)?.trim() ?? '';
  const endsTag = /(?:<\/?[\w.]*|["'}\w]|^|\/)>$/.test(previous) && /^(?:<|\/?>)|<\/|\/>$/.test(previous);
  return endsTag || (/^[<{]/.test(line.trim()) && /^(?:\{.*|\)+)\}$/.test(previous));
}

/** The comment that silences a detector on the next line, in two parts with room for the reason between them. */
export function ignoreComment(detector: string, surroundings: Surroundings): { before: string; after: string } {
  const indent = /^\s*/.exec(surroundings.line)?.[0] ?? '';
  const [open, after] = isBetweenTags(surroundings) ? ['{/*', ' */}'] : ['//', ''];
  return { before: `${indent}${open} faultline-ignore ${detector}: `, after };
}
