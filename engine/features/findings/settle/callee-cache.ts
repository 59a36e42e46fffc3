import type { Task } from '../../../base/task';
import { RESOLUTION } from '../../../semantics/modules/snapshot-files';
import { lookupIn, moduleSourceOf } from '../../../semantics/symbols/graph';
import type { Layer } from '../../../store/layer';
import { TrackedMemo, type Query } from '../../../store/memo';
import type { Snapshot } from '../../../store/snapshot';
import type { CalleeCondition } from '../claims';
import type { Ruling } from '../rulings';
import { Callees } from './callees';
import { LoggedProject, ReadLog } from './read-log';

/** By the index of their condition. Most conditions fail, and take no room. It is plain data, as a disk cache would need. */
type Rulings = Record<number, Ruling>;

/** An `IndexedFile` is one version of a file. One that could not be read may be next time. */
const FILE: Query<Snapshot, string, unknown> = {
  ask(snapshot, path) {
    const file = snapshot.files.get(path);
    return file?.problemWith('symbols') ?? file?.problemWith('summaries') ?? file;
  },
};

const rulingsMemo = (): TrackedMemo<Snapshot, string, Rulings> => new TrackedMemo();

/** Keeps a file's rulings on its callees until one of the files that they were read from changes. */
export class CalleeCache {
  private readonly log = new ReadLog();
  private readonly callees: Callees;

  constructor(
    private readonly snapshot: Snapshot,
    layers: readonly Layer[],
    task: Task,
  ) {
    const lookup = lookupIn(snapshot, task, new LoggedProject(moduleSourceOf(snapshot), this.log));
    this.callees = new Callees(snapshot, lookup, layers, task, this.log);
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
      for (const path of this.log.take().add(file)) read(FILE, path);
      rulings = save(Object.fromEntries(found.flatMap((ruling, index) => (ruling ? [[index, ruling]] : []))));
    }
    return conditions.map((_, index) => rulings[index]);
  }
}
