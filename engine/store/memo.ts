/** Values that are made once for an owner. The function that makes a value is also its key. */
export class Memo<Owner> {
  private readonly made = new Map<unknown, unknown>();

  constructor(private readonly owner: Owner) {}

  get<T>(make: (owner: Owner) => T): T {
    if (!this.made.has(make)) this.made.set(make, make(this.owner));
    return this.made.get(make) as T;
  }

  values(): unknown[] {
    return [...this.made.values()];
  }
}

/** Makes a value once for each object, and keeps it for as long as that object lives. */
export function perObject<Key extends object, Value extends object, Rest extends unknown[]>(
  make: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const made = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    let value = made.get(key);
    if (!value) made.set(key, (value = make(key, ...rest)));
    return value;
  };
}

/** A question about one version of a project. Its argument and answer are kept, so neither may hold that version. */
export interface Query<Version, Argument, Answer> {
  ask(version: Version, argument: Argument): Answer;
  /** By default, identity. */
  same?(before: Answer, now: Answer): boolean;
}

/** Asks a query, and records the answer as one that the result depends on. */
export type Read<Version> = <Argument, Answer>(query: Query<Version, Argument, Answer>, argument: Argument) => Answer;

interface Entry<Result> {
  result: Result;
  /** Query, argument and answer of each read, in order. One flat list, since a project has tens of thousands of entries. */
  reads: unknown[];
}

/**
 * Results that outlive a version of the project, each with the answers that it was computed from. A later version
 * reuses a result if it gives the same answers. Whatever can change must therefore be asked through `read`.
 */
export class TrackedMemo<Version extends object, Key, Result extends object> {
  private readonly entries = new Map<Key, Entry<Result>>();
  /** A version always gets the same object for a key, also while another version is in use. */
  private readonly resultsIn = perObject((_version: Version) => new Map<Key, Result>());

  /** A recomputed result that is the `same` as the last stays the old object, so that what read it still holds. */
  constructor(private readonly same?: (before: Result, now: Result) => boolean) {}

  get(version: Version, key: Key, compute: (read: Read<Version>) => Result): Result {
    const known = this.find(version, key);
    if (known) return known;
    const { read, save } = this.track(version, key);
    return save(compute(read));
  }

  /** The first half of `get`. Reads are checked in order, since a later one may make sense only while the earlier hold. */
  find(version: Version, key: Key): Result | undefined {
    const results = this.resultsIn(version);
    const entry = this.entries.get(key);
    if (!entry || results.has(key)) return results.get(key);
    const { reads, result } = entry;
    for (let i = 0; i < reads.length; i += 3) {
      const query = reads[i] as Query<Version, unknown, unknown>;
      const now = query.ask(version, reads[i + 1]);
      if (now !== reads[i + 2] && !query.same?.(reads[i + 2], now)) return undefined;
    }
    results.set(key, result);
    return result;
  }

  /** The second half of `get`, for work that awaits. Nothing is kept until `save`. */
  track(version: Version, key: Key): { read: Read<Version>; save: (result: Result) => Result } {
    const reads: unknown[] = [];
    const recorded = new Map<unknown, Set<unknown>>();
    return {
      read(query, argument) {
        const answer = query.ask(version, argument);
        const asked = recorded.get(query) ?? new Set();
        if (!asked.has(argument)) {
          recorded.set(query, asked.add(argument));
          reads.push(query, argument, answer);
        }
        return answer;
      },
      save: (computed) => {
        const before = this.entries.get(key)?.result;
        const result = before && this.same?.(before, computed) ? before : computed;
        // A list that grew item by item has spare room, and its copy has none.
        this.entries.set(key, { result, reads: reads.slice() });
        this.resultsIn(version).set(key, result);
        return result;
      },
    };
  }

  /** Forgets the keys that this version has not asked for, such as those of deleted files. */
  prune(version: Version): void {
    const results = this.resultsIn(version);
    for (const key of this.entries.keys()) if (!results.has(key)) this.entries.delete(key);
  }
}
