import path from 'node:path';
import { isTooRecent, stampAt, StampedCache } from '../base/stamp';
import { discover, type Listing } from '../project/discover';
import { loadSettings, type Settings } from '../project/settings';
import { projectCacheFolder, removeOldCaches } from './cache-folders';
import { contentKey, FactLoader } from './fact-loader';
import { FactStore } from './fact-store';
import { IndexedFile } from './indexed-file';
import { readManifest, writeManifest } from './manifest';
import { Memo } from './memo';
import type { ParserPool } from './parser-pool';
import { Snapshot, type ProjectState } from './snapshot';

const SAVE_DELAY_MS = 2000;

/** Unsaved facts of versions that are gone stay in memory, so edits without a lull do not wait for one. */
const MAX_UNSAVED_VERSIONS = 100;

export interface View {
  /** Unsaved text by relative path. */
  overlays: ReadonlyMap<string, string>;
  /** Files asked for by name, to be analysed even where discovery would leave them out. */
  wanted: readonly string[];
  maxFiles?: number;
  /** Skips the walk of the disk. For work on each keystroke, where a watcher says when the disk has changed. */
  reuseListing?: boolean;
}

function sameEntries<T>(a: ReadonlyMap<string, T>, b: ReadonlyMap<string, T>): boolean {
  if (a.size !== b.size) return false;
  for (const [key, value] of a) if (b.get(key) !== value) return false;
  return true;
}

const leftOut = ({ markup, skipped, unreadable, limits }: Listing): string =>
  JSON.stringify([markup, skipped, unreadable, limits]);

/** The live index of one folder: follows the disk, and keeps the cache. */
export class ProjectIndex implements ProjectState {
  readonly cacheFolder: string;
  readonly loader: FactLoader;
  readonly memo: Memo<ProjectState> = new Memo<ProjectState>(this);
  private readonly store: FactStore;
  private readonly stamped = new StampedCache();
  private onDisk = new Map<string, IndexedFile>();
  /** Overlaid and wanted files, which stand in front of those on disk. */
  private special = new Map<string, IndexedFile>();
  private plain?: Snapshot;
  private latest?: Snapshot;
  private saving?: NodeJS.Timeout;
  private dirty = false;
  private unsavedVersions = 0;

  constructor(
    readonly root: string,
    pool: ParserPool,
  ) {
    this.cacheFolder = projectCacheFolder(root);
    this.store = new FactStore(this.cacheFolder);
    this.loader = new FactLoader(root, this.store, pool, () => {
      this.dirty = true;
      this.saveSoon();
    });
  }

  snapshot(view: View): Snapshot {
    const plain = view.reuseListing && this.plain && !this.loader.sawChange ? this.plain : this.refresh(view.maxFiles);
    const special = this.specialFiles(view, plain.settings);
    this.saveSoon();
    if (special.size === 0) return plain;
    const { latest } = this;
    if (latest?.listing === plain.listing && sameEntries(special, this.special) && !latest.configsChanged())
      return latest;
    this.special = special;
    return (this.latest = new Snapshot(this, plain.settings, plain.listing, new Map([...plain.files, ...special])));
  }

  /** Writes what is new to the cache. */
  save(): void {
    clearTimeout(this.saving);
    this.saving = undefined;
    this.unsavedVersions = 0;
    const liveKeys = (): Set<string> => new Set([...this.onDisk.values()].flatMap((file) => file.content?.key ?? []));
    this.store.save(liveKeys);
    if (!this.dirty) return;
    this.dirty = false;
    writeManifest(this.manifestFile, this.onDisk.values());
    if (this.loader.contents.size > this.onDisk.size * 2 + 1000) {
      const live = liveKeys();
      for (const key of this.loader.contents.keys()) if (!live.has(key)) this.loader.contents.delete(key);
    }
  }

  private get manifestFile(): string {
    return path.join(this.cacheFolder, 'manifest');
  }

  /** Waits for a lull, so that a scan writes once and not every few files. */
  private saveSoon(): void {
    this.saving = this.saving?.refresh() ?? setTimeout(() => this.save(), SAVE_DELAY_MS).unref();
  }

  private refresh(maxFiles: number | undefined): Snapshot {
    const settings = loadSettings(this.root);
    const listing = discover(this.root, settings, this.stamped, maxFiles);
    this.loader.sawChange = false;
    const { plain } = this;
    const sameSettings = plain?.settings.identity === settings.identity;
    const manifest = plain ? undefined : readManifest(this.manifestFile);
    if (manifest?.size === 0) removeOldCaches();
    for (const { content } of manifest?.values() ?? []) this.loader.contents.set(content.key, content);
    const fileAt = (name: string, stamp: string): IndexedFile => {
      const file = new IndexedFile(name, stamp, settings.isTest(name));
      const saved = manifest?.get(name);
      file.content = saved && stamp && saved.stamp === stamp ? this.loader.contents.get(saved.content.key) : undefined;
      file.wanted = settings.names(name);
      return file;
    };

    const files = new Map<string, IndexedFile>();
    for (const [name, stamp] of listing.files) {
      const known = this.onDisk.get(name);
      files.set(name, known && sameSettings && this.isCurrent(known, stamp) ? known : fileAt(name, stamp));
    }
    const unchanged =
      sameSettings &&
      sameEntries(files, plain.files) &&
      sameEntries(listing.configs, plain.listing.configs) &&
      leftOut(listing) === leftOut(plain.listing) &&
      !plain.configsChanged();
    if (unchanged) return plain;
    if (++this.unsavedVersions > MAX_UNSAVED_VERSIONS) this.save();
    // A listing cut short on request must not make the cache forget the rest of the project.
    const isCut = maxFiles !== undefined && listing.files.size >= maxFiles;
    for (const [name, { stamp, content }] of isCut ? (manifest ?? []) : [])
      // Without a stamp the content is kept for the cache's sake, and no listing will match it.
      this.onDisk.set(name, stamp ? fileAt(name, stamp) : Object.assign(fileAt(name, stamp), { content }));
    this.onDisk = isCut ? new Map([...this.onDisk, ...files]) : files;
    return (this.plain = new Snapshot(this, settings, listing, files));
  }

  private isCurrent(file: IndexedFile, stamp: string): boolean {
    if (file.stamp !== stamp || (file.provisional && Date.now() > file.provisional.until)) return false;
    if (!file.doubtful) return true;
    const settled = !isTooRecent(stamp);
    const key = contentKey(file, this.loader.read(file));
    if (key === undefined || key !== file.content?.key) return false;
    file.doubtful = !settled;
    return true;
  }

  private specialFiles({ overlays, wanted }: View, settings: Settings): Map<string, IndexedFile> {
    const special = new Map<string, IndexedFile>();
    for (const name of new Set([...overlays.keys(), ...wanted])) {
      const listed = this.plain?.files.get(name);
      const overlay = overlays.get(name);
      const isWanted = wanted.includes(name);
      if (!listed && !isWanted) continue;
      const stamp = overlay === undefined ? stampAt(path.join(this.root, name)) : '';
      if (listed && overlay === undefined && this.isCurrent(listed, stamp) && !this.loader.isMachineMade(listed))
        continue;
      const known = this.special.get(name);
      const reusable =
        known && known.overlay === overlay && known.test === settings.isTest(name) && this.isCurrent(known, stamp);
      const file = reusable ? known : new IndexedFile(name, stamp, settings.isTest(name), overlay);
      file.wanted ||= isWanted;
      special.set(name, file);
    }
    return special;
  }
}
