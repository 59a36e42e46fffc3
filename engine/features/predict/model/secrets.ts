/** Stands where a secret stood. It has no quote or backslash, so the string around it stays whole. */
export const MASK = '[masked-secret]';

type Span = readonly [start: number, end: number];

async function knownFormats(text: string): Promise<Span[]> {
  const [{ lintSource }, { rules }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  // The filter rule would let a comment in the source switch the others off.
  const scanners = rules.filter(({ meta }) => meta.type === 'scanner').map((rule) => ({ id: rule.meta.id, rule }));
  const { messages } = await lintSource({
    source: { content: text, filePath: 'source.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: scanners }, noPhysicFilePath: true },
  });
  return messages.map(({ range }) => range);
}

export const countMasks = (text: string): number => text.split(MASK).length - 1;

/** The text with its keys and passwords replaced. Every line keeps its number. Give it whole files: a key can span lines. */
export async function maskSecrets(text: string): Promise<string> {
  let masked = '';
  let from = 0;
  for (const [start, end] of (await knownFormats(text)).sort((a, b) => a[0] - b[0])) {
    if (end <= from) continue;
    masked +=
      text.slice(from, start) +
      (start < from ? '' : MASK) +
      text.slice(Math.max(start, from), end).replace(/[^\n]/g, '');
    from = end;
  }
  return masked + text.slice(from);
}
