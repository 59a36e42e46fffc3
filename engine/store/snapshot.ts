import path from 'node:path';
import { readText, type ReadResult } from '../base/read-text';
import { isTooRecent, stampAt } from '../base/stamp';
import type { Task } from '../base/task';
import type { Layer } from './layer';
import type { Listing } from '../project/discover';
import type { Settings } from '../project/settings';
import type { FactLoader } from './fact-loader';
import { IndexedFile } from './indexed-file';
import { Memo } from './memo';

/** What all snapshots of one project share. */
export interface ProjectState {
  root: string;
  /** A folder for this project's disposable data, such as resolved imports or history. */
  cacheFolder: string;
  loader: FactLoader;
  /** For what outlives a snapshot, such as a `TrackedMemo`. */
  memo: Memo<ProjectState>;
}

/** A project's files at one moment. While nothing changes the workspace hands out the same one, with all it has worked out. */
export class Snapshot {
  readonly root: string;
  /** For what is derived from these files: `snapshot.derived.get(buildGraph)` builds it once. */
  readonly derived = new Memo<Snapshot>(this);
  /** The stamp of each file that `readConfig` was asked for, by absolute path. */
  readonly watched = new Map<string, string>();

  constructor(
    readonly project: ProjectState,
    readonly settings: Settings,
    readonly listing: Listing,
    /** By relative path. Has tests and declaration files, and files that loading will show to be generated. */
    readonly files: ReadonlyMap<string, IndexedFile>,
  ) {
    this.root = project.root;
  }

  /** Problems with the project as a whole, which every reply about it must pass on. */
  get warnings(): string[] {
    return [...this.settings.problems, ...this.listing.unmatched, ...this.listing.limits];
  }

  /** Gives each file its summary and these layers, or the reason why not. Ask for all layers at once: each call may parse. */
  load(files: Iterable<IndexedFile>, layers: readonly Layer[], task: Task = {}): Promise<void> {
    return this.project.loader.load(files, layers, task);
  }

  /** As `load`, but only from memory and the cache. False if that was not enough. */
  recall(file: IndexedFile, layers: readonly Layer[]): boolean {
    return this.project.loader.takeCached(file, layers);
  }

  /** A file's normalised text, with unsaved edits. Like `load`, it throws `FileChanged` and never mixes two versions. */
  text(file: IndexedFile): ReadResult {
    return this.project.loader.text(file);
  }

  /** Reads a file that is not source, such as a tsconfig. A change to it, or its arrival, ends this snapshot. */
  readConfig(file: string): ReadResult {
    const absolute = path.resolve(this.root, file);
    const stamp = stampAt(absolute);
    if (!this.watched.has(absolute)) this.watched.set(absolute, isTooRecent(stamp) ? 'doubtful' : stamp);
    return readText(absolute);
  }

  configsChanged(): boolean {
    return [...this.watched].some(([file, stamp]) => stampAt(file) !== stamp);
  }

  /** This project with other text in some files, and without those given as undefined: how it stood at a commit. */
  withTexts(texts: ReadonlyMap<string, string | undefined>): Snapshot {
    const files = new Map(this.files);
    for (const [file, text] of texts) {
      if (text === undefined) files.delete(file);
      else files.set(file, new IndexedFile(file, '', this.settings.isTest(file), text));
    }
    return new Snapshot(this.project, this.settings, this.listing, files);
  }
}
