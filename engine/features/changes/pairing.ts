/** The values that two items must share to be one item, or undefined if this test does not apply to the item. */
export type Identity<T> = (item: T) => readonly (string | number)[] | undefined;

export interface Pairing<T> {
  pairs: { before: T; after: T }[];
  gone: T[];
  added: T[];
}

/** Finds the items of one version in another, by the surest identity first. Each item is paired once. */
export function pairUp<T>(before: readonly T[], after: readonly T[], identities: readonly Identity<T>[]): Pairing<T> {
  const pairs: Pairing<T>['pairs'] = [];
  const gone = new Set(before);
  let added = [...after];
  for (const identity of identities) {
    const waiting = new Map<string | undefined, T[]>();
    for (const item of [...gone].reverse()) {
      const key = identity(item)?.join('\0');
      const list = waiting.get(key) ?? [];
      if (key !== undefined) waiting.set(key, list);
      list.push(item);
    }
    added = added.filter((item) => {
      const old = waiting.get(identity(item)?.join('\0'))?.pop();
      if (old === undefined) return true;
      gone.delete(old);
      pairs.push({ before: old, after: item });
      return false;
    });
  }
  return { pairs, gone: [...gone], added };
}
