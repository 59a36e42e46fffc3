// What both sides of the bridge to the host's `Intl` know.

export const FORMATTERS = [
  'Collator',
  'DateTimeFormat',
  'DisplayNames',
  'ListFormat',
  'NumberFormat',
  'PluralRules',
  'RelativeTimeFormat',
];
export const METHODS = ['format', 'formatToParts', 'formatRange', 'resolvedOptions', 'compare', 'select', 'of'];

/** JSON that keeps `undefined`, `NaN`, big integers and dates. */
export const encode = (value: unknown): string =>
  JSON.stringify(value, function (this: Record<string, unknown>, key, json: unknown) {
    const raw = this[key];
    if (raw instanceof Date) return { $type: 'date', text: String(raw.getTime()) };
    const isLost = raw === undefined || typeof raw === 'bigint' || (typeof raw === 'number' && !Number.isFinite(raw));
    return isLost ? { $type: typeof raw, text: String(raw) } : json;
  });

export const decode = (json: string): unknown =>
  JSON.parse(json, (_key, value: { $type?: string; text: string } | null) => {
    if (value?.$type === undefined) return value;
    const { $type, text } = value;
    if ($type === 'date') return new Date(Number(text));
    return $type === 'bigint' ? BigInt(text) : $type === 'number' ? Number(text) : undefined;
  });
