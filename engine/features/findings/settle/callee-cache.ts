import type { Task } from '../../../base/task';
import { RESOLUTION } from '../../../semantics/modules/snapshot-files';
import type { Lookup } from '../../../semantics/symbols/model';
import type { Layer } from '../../../store/layer';
import { TrackedMemo, type Query } from '../../../store/memo';
import type { Snapshot } from '../../../store/snapshot';
import type { CalleeCondition } from '../claims';
import type { Ruling } from '../rulings';
import { Callees } from './callees';
import type { ReadLog } from './read-log';

interface Rulings {
  /** By the index of their condition. Most conditions fail, and take no room. */
  holding: Record<number, Ruling>;
  /** The files that they were read from. */
  paths: string[];
}

/** An `IndexedFile` is one version of a file. One that could not be read may be next time. */
const FILES: Query<Snapshot, string[], unknown[]> = {
  ask: (snapshot, paths) =>
    paths.map((path) => {
      const file = snapshot.files.get(path);
      return file?.problemWith('symbols') ?? file?.problemWith('summaries') ?? file;
    }),
  same: (before, now) => before.every((version, index) => version === now[index]),
};

const rulingsMemo = (): TrackedMemo<Snapshot, string, Rulings> => new TrackedMemo();

/** Keeps a file's rulings on its callees until one of the files that they were read from changes. */
export class CalleeCache {
  private readonly callees: Callees;

  constructor(
    private readonly snapshot: Snapshot,
    lookup: Lookup,
    layers: readonly Layer[],
    task: Task,
    private readonly log: ReadLog,
  ) {
    this.callees = new Callees(snapshot, lookup, layers, task, log);
  }

  /** `conditions` are those of all the file's claims that the settings leave switched on. */
  async rule(file: string, conditions: readonly CalleeCondition[]): Promise<(Ruling | undefined)[]> {
    if (conditions.length === 0) return [];
    const { snapshot } = this;
    const memo = snapshot.project.memo.get(rulingsMemo);
    const key = [file, ...snapshot.settings.disabledIn(file)].join('\0');
    let rulings = memo.find(snapshot, key);
    if (!rulings) {
      const found = await this.callees.rule(file, conditions);
      const { read, save } = memo.track(snapshot, key);
      read(RESOLUTION, undefined);
      const paths = [...this.log.take().add(file)];
      read(FILES, paths);
      const holding = Object.fromEntries(found.flatMap((ruling, index) => (ruling ? [[index, ruling]] : [])));
      rulings = save({ holding, paths });
    }
    for (const path of rulings.paths) this.log.add(path);
    return conditions.map((_, index) => rulings.holding[index]);
  }
}
