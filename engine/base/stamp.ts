import fs from 'node:fs';

/** Changes whenever the file does. The change time catches tools that put the modification time back. */
function stampOf(stats: fs.Stats): string {
  return `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}

export const sizeIn = (stamp: string): number => parseInt(stamp, 10) || 0;

/** The stamp of whatever stands at a path; empty if nothing does. */
export function stampAt(file: string): string {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats ? stampOf(stats) : '';
  } catch {
    return '';
  }
}

/** A file written this recently could change again within one tick of its file system's clock and keep its stamp. */
export function isTooRecent(stamp: string): boolean {
  const changed = Number(stamp.slice(stamp.lastIndexOf(':') + 1));
  return Math.abs(Date.now() - changed) < (changed % 1000 === 0 ? 2100 : 25);
}

/** Keeps what was worked out from a file for as long as the file stays the same. */
export class StampedCache {
  private readonly values = new Map<string, { stamp: string; value: unknown }>();

  get<T>(file: string, compute: () => T): T {
    const stamp = stampAt(file);
    const known = this.values.get(file);
    if (known?.stamp === stamp) return known.value as T;
    const value = compute();
    if (!isTooRecent(stamp)) this.values.set(file, { stamp, value });
    return value;
  }
}
