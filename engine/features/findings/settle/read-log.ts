import type { Module } from '../../../semantics/symbols/calls/module';
import { PartialProject, type ModuleSource } from '../../../semantics/symbols/calls/partial-project';
import type { StarExports } from '../../../semantics/symbols/calls/star-exports';
import type { Values } from '../../../semantics/symbols/calls/values';
import type { Slot } from '../../../semantics/symbols/extract/facts';

/** Paths, and the reads of shared results that were used. */
type Reads = Set<string | Reads>;

/**
 * Notes which files some work reads. A result that is computed once and then shared keeps its reads under a key, so
 * that they count for all who use it. It serves one piece of work at a time.
 */
export class ReadLog {
  private current: Reads = new Set();
  private readonly shared = new Map<unknown, Reads>();

  add(path: string): void {
    this.current.add(path);
  }

  /** Until the returned function is called, reads belong to the shared results under this key. */
  enter(key: unknown): () => void {
    const outer = this.current;
    this.current = this.shared.get(key) ?? new Set();
    this.shared.set(key, this.current);
    outer.add(this.current);
    return () => void (this.current = outer);
  }

  /** All that was read since the last call. */
  take(): Set<string> {
    const paths = new Set<string>();
    const groups = new Set([this.current]);
    for (const group of groups)
      for (const read of group)
        if (typeof read === 'string') paths.add(read);
        else groups.add(read);
    this.current = new Set();
    return paths;
  }
}

/** A project that notes each file that an evaluation looks at, also behind its own caches. */
export class LoggedProject extends PartialProject {
  constructor(
    source: ModuleSource,
    private readonly log: ReadLog,
  ) {
    super({
      ...source,
      module(path) {
        log.add(path);
        return source.module(path);
      },
    });
  }

  override passed(module: Module, slot: Slot, hops: number): readonly Values[] {
    return this.under(slot, () => super.passed(module, slot, hops));
  }

  override starsOf(module: Module): StarExports {
    return this.under(module, () => super.starsOf(module));
  }

  private under<Result>(key: unknown, compute: () => Result): Result {
    const leave = this.log.enter(key);
    try {
      return compute();
    } finally {
      leave();
    }
  }
}
