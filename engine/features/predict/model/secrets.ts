import { plainSecrets, type Span } from './secret-patterns';

/** Stands where a secret stood. It has no quote or backslash, so the string around it stays whole. */
export const MASK = '[masked-secret]';
/** Stands for each further line of the same secret. */
const MASK_CONTINUED = '[masked]';

/** The filter lets a comment in the source switch rules off. The others would mask the code around a secret too. */
const UNUSED_RULES = /-(?:filter-comments|basicauth|database-connection-string|privatekey)$/;

/** The rules are called directly, because secretlint's runner keeps a timing of every call for the life of the process. */
async function vendorKeys(text: string): Promise<Span[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const spans: Span[] = [];
  const context: Parameters<(typeof rules)[number]['create']>[0] = {
    sharedOptions: {},
    createTranslator: () => (id, data) => ({ message: '', messageId: String(id), data }),
    ignore: () => undefined,
    report({ range: [from, to], message }) {
      // Some rules give the length of the secret, but the start of the name before it.
      const secret = Object.values(message.data ?? {}).find(
        (value) => typeof value === 'string' && value.length === to - from,
      );
      const start = typeof secret === 'string' ? Math.max(from, text.indexOf(secret, from)) : from;
      spans.push({ start, end: start + to - from });
    },
  };
  for (const rule of rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id))) {
    const handler = rule.create(context, {});
    type Source = Parameters<NonNullable<typeof handler.file>>[0];
    await handler.file?.({ content: text, filePath: 'source.txt', ext: '.txt' } as Source);
  }
  return spans;
}

export const countMasks = (text: string): number => text.split(MASK).length - 1;

/** The text with its keys and passwords replaced. Every line keeps its number. Give it whole files: a key can span lines. */
export async function maskSecrets(text: string): Promise<string> {
  const spans = [...plainSecrets(text), ...(await vendorKeys(text))].sort((a, b) => a.start - b.start || b.end - a.end);
  let masked = '';
  let from = 0;
  for (const { start, end, continues } of spans) {
    if (end <= from) continue;
    if (start >= from) masked += text.slice(from, start) + (continues ? MASK_CONTINUED : MASK);
    masked += text.slice(Math.max(start, from), end).replace(/[^\n]/g, '');
    from = end;
  }
  return masked + text.slice(from);
}
