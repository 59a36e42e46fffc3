/** "1 file", "1,200 files". */
export function plural(count: number, one: string, many = `${one}s`): string {
  // Not toLocaleString, whose first call loads locale data for longer than a cached scan spends on ranking.
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${count === 1 ? one : many}`;
}

/** "a, b and 3 more". */
export const firstFew = (items: readonly string[], most: number): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
