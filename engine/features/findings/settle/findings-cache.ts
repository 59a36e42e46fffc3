import path from 'node:path';
import { append } from '../../../base/multimap';
import { stampAt } from '../../../base/stamp';
import { digest, readCacheFile, writeCacheFile } from '../../../base/storage';
import type { Task } from '../../../base/task';
import { loadImports, resolvedImportsOf } from '../../../semantics/modules/graph';
import { resolverOf } from '../../../semantics/modules/snapshot-files';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import { FINDING_LAYERS, type Basis } from './claims';
import { memberNames } from './facts';
import { findingsOf, type FileFindings } from './findings';
import type { TypedSettling } from './typed';

/** Files share this many numbers, which bounds a list of reads. A change to one counts for all that have its number. */
const FILE_NUMBERS = 4096;

interface Entry extends FileFindings, Omit<Basis, 'paths'> {
  reads: number[];
}

interface Saved {
  /** Of the paths, the settings and all else that any finding may rest on. */
  key: string;
  /** Each file that is not source and was read or looked for, with its stamp. */
  configs: [string, string][];
  /** In the order of the files. */
  versions: string[];
  entries: [string, Entry][];
}

/** Empty if a limit cut the analysis short. */
function versionOf(snapshot: Snapshot, file: IndexedFile): string {
  if (!file.content) snapshot.text(file);
  return file.provisional ? '' : `${file.content?.key} ${file.wanted} ${file.problem}`;
}

/** The globals and members on which a loaded file may have a say. */
function namesIn(file: IndexedFile): string[] {
  const { created = [], read = [] } = file.factsOnce('summaries')?.globals ?? {};
  const symbols = file.factsOnce('symbols');
  return [...created, ...read, ...(symbols ? memberNames(symbols) : [])];
}

/** Keeps a project's findings on disk, each file's until one that it was settled against changes. */
export class FindingsCache {
  private readonly file: string;
  private readonly key: string;
  private readonly numbers: ReadonlyMap<string, number>;
  private readonly saved?: Saved;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly types?: TypedSettling,
  ) {
    const { files, listing, settings, project } = snapshot;
    this.file = path.join(project.cacheFolder, types ? 'findings-typed' : 'findings');
    this.key = digest(
      JSON.stringify([
        [...files.keys()],
        [...listing.configs.keys()],
        listing.markup,
        listing.skipped,
        settings.identity,
      ]),
    );
    this.numbers = new Map([...files.keys()].map((name, index) => [name, index % FILE_NUMBERS]));
    const saved = JSON.parse(readCacheFile(this.file)?.toString() ?? 'null') as Saved | null;
    if (saved?.key === this.key && saved.configs.every(([file, stamp]) => stampAt(file) === stamp)) this.saved = saved;
  }

  /** As `findingsOf`. A file that needs the checker is settled each time. */
  async findingsOf(files: readonly IndexedFile[], task: Task): Promise<Map<string, FileFindings>> {
    const { snapshot, types } = this;
    const entries = await this.holding(task);
    const unsettled = files.filter((file) => !entries.has(file.path));
    await snapshot.load(unsettled, ['functions', ...FINDING_LAYERS], task);
    const bases = new Map<IndexedFile, Omit<Entry, keyof FileFindings>>();
    const settled = await findingsOf(snapshot, unsettled, task, types, (file, { paths, ...rest }) => {
      bases.set(file, { reads: this.numbered(paths), ...rest });
    });
    const results = new Map([...entries, ...settled]);
    const witnesses = this.witnessesOf(new Set([...bases.values()].flatMap(({ names }) => names)));
    let gained = false;
    for (const [file, { reads, ...rest }] of bases) {
      const result = settled.get(file.path);
      if (!result || types?.hasDoubts(file)) continue;
      const named = rest.names.flatMap((name) => this.numbered(witnesses.get(name) ?? []));
      entries.set(file.path, { ...result, ...rest, reads: [...new Set([...reads, ...named])] });
      gained = true;
    }
    if (gained) this.save(entries);
    return results;
  }

  /** The saved entries that the changes since cannot affect. */
  async holding(task: Task = {}): Promise<Map<string, Entry>> {
    const { snapshot, saved } = this;
    if (!saved) return new Map();
    const changed = [...snapshot.files.values()].filter(
      (file, index) => !saved.versions[index] || saved.versions[index] !== versionOf(snapshot, file),
    );
    if (changed.length === 0) return new Map(saved.entries);
    await snapshot.load(changed, ['functions', ...FINDING_LAYERS], task);
    await loadImports(snapshot, changed, task);
    const edited = new Set(this.numbered(changed.map((file) => file.path)));
    const offered = new Set(changed.flatMap(namesIn));
    const resolutions = changed.flatMap((file) => resolvedImportsOf(snapshot, file)?.resolutions ?? []);
    const imported = new Set(this.numbered(resolutions.flatMap(({ file, also = [] }) => [file ?? [], also].flat())));
    return new Map(
      saved.entries.filter(
        ([, { reads, names, callers }]) =>
          !reads.some((number) => edited.has(number) || (callers && imported.has(number))) &&
          !names.some((name) => offered.has(name)),
      ),
    );
  }

  private numbered(paths: Iterable<string>): number[] {
    return [...new Set([...paths].flatMap((name) => this.numbers.get(name) ?? []))];
  }

  /** By name, the files that have a say on it. Settling has loaded all that mention it. */
  private witnessesOf(names: ReadonlySet<string>): Map<string, string[]> {
    const witnesses = new Map<string, string[]>();
    for (const file of names.size > 0 ? this.snapshot.files.values() : [])
      for (const name of namesIn(file)) if (names.has(name)) append(witnesses, name, file.path);
    return witnesses;
  }

  private save(entries: ReadonlyMap<string, Entry>): void {
    const { snapshot, key } = this;
    // A ruling that was reused from another snapshot rests on what that one read.
    for (const file of resolverOf(snapshot).epoch.reads.keys()) snapshot.readConfig(file);
    const configs = [...new Map([...(this.saved?.configs ?? []), ...snapshot.watched])];
    const versions = [...snapshot.files.values()].map((file) => versionOf(snapshot, file));
    writeCacheFile(this.file, JSON.stringify({ key, configs, versions, entries: [...entries] } satisfies Saved));
  }
}
