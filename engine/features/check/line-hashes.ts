const WINDOW = 100;

/**
 * A line's `primaryLocationLineHash`, the only fingerprint that GitHub reads. It must equal the one that GitHub's upload
 * action computes, which warns of any other: a polynomial in 37 over the next 100 characters that are not blanks, with
 * the number of its occurrence.
 */
export function lineHasher(normalisedText: string): (line: number) => string | undefined {
  const dense = `${normalisedText.replace(/[ \t]/g, '')}\uffff`;
  const counts = new Map<string, number>();
  let start = 0;
  const lines = dense.split('\n').map(({ length }) => {
    const window = dense.slice(start, start + WINDOW).padEnd(WINDOW, '\0');
    start += length + 1;
    counts.set(window, (counts.get(window) ?? 0) + 1);
    return { window, occurrence: counts.get(window) };
  });
  return (line) => {
    const { window, occurrence } = lines[line - 1] ?? {};
    const hash = window
      ?.split('')
      .reduce((sum, char) => BigInt.asUintN(64, sum * 37n + BigInt(char.charCodeAt(0))), 0n);
    return hash === undefined ? undefined : `${hash.toString(16)}:${occurrence}`;
  };
}
