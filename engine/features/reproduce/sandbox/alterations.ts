import type { JSValueHandle } from 'quickjs-wasi';

const MAX_DEPTH = 2;
const MAX_WATCHED = 2000;

interface Watched {
  name: string;
  holder: JSValueHandle;
  key: string;
  /** Held, so that its identity is not given to another value. */
  original: JSValueHandle;
}

function functionAt(holder: JSValueHandle, key: string): JSValueHandle | undefined {
  const descriptor = holder.getOwnPropertyDescriptor(key);
  return descriptor?.value ?? descriptor?.get;
}

/** Notices when a function of the file under review is swapped for another. Reads descriptors only, so no guest code runs. */
export class Alterations {
  private readonly watched: Watched[] = [];
  private readonly seen = new Set<number>();

  constructor(
    /** The file that a function was written in. */
    private readonly fileOf: (value: JSValueHandle) => string | undefined,
    private readonly file: string,
  ) {}

  watch(holder: JSValueHandle, prefix = '', depth = MAX_DEPTH): void {
    if (!holder.isObject || holder.isProxy || holder.isArray || this.seen.has(holder.identity)) return;
    this.seen.add(holder.identity);
    // An exported instance has its methods on its prototype.
    if (depth > 0 && !holder.isFunction) this.watch(holder.getPrototypeOf(), prefix, 0);
    for (const key of holder.getOwnPropertyNames().slice(0, MAX_WATCHED)) {
      const original = functionAt(holder, key);
      if (!original?.isObject || key === 'constructor' || this.watched.length >= MAX_WATCHED) continue;
      if (this.fileOf(original) === this.file) this.watched.push({ name: prefix + key, holder, key, original });
      if (depth > 0) this.watch(original, `${prefix}${key}.`, depth - 1);
    }
  }

  /** The name of a function that is gone, or stands replaced by one from outside the file. */
  find(): string | undefined {
    return this.watched.find(({ holder, key, original }) => {
      const now = functionAt(holder, key);
      const isAltered = now?.identity !== original.identity && (!now || this.fileOf(now) !== this.file);
      now?.dispose();
      return isAltered;
    })?.name;
  }
}
