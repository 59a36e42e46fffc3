import path from 'node:path';
import { stampAt } from '../../../base/stamp';
import { digest, readCacheFile, writeCacheFile } from '../../../base/storage';
import { resolverOf } from '../../../semantics/modules/snapshot-files';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import type { FileFindings } from './findings';
import type { TypedSettling } from './typed';

interface Saved {
  key: string;
  /** Each file that is not source and was read or looked for, with its stamp. */
  configs: [string, string][];
  results: [string, FileFindings][];
}

/** Keeps a project's findings on disk until anything in it changes. A file that needs the checker is never kept. */
export class FindingsCache {
  readonly results: ReadonlyMap<string, FileFindings>;
  private readonly file: string;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly types?: TypedSettling,
  ) {
    this.file = path.join(snapshot.project.cacheFolder, types ? 'findings-typed' : 'findings');
    const key = this.key();
    const bytes = key === undefined ? undefined : readCacheFile(this.file);
    const saved = bytes && (JSON.parse(bytes.toString()) as Saved);
    const holds = saved && saved.key === key && saved.configs.every(([file, stamp]) => stampAt(file) === stamp);
    this.results = new Map(holds ? saved.results : []);
  }

  save(results: ReadonlyMap<string, FileFindings>): void {
    const { snapshot, types } = this;
    if (this.results.size > 0) return;
    // Any file may be a witness, so each needs its content key.
    for (const file of snapshot.files.values()) if (!file.content) snapshot.text(file);
    const key = this.key();
    if (key === undefined) return;
    // A ruling that was reused from another snapshot rests on what that one read.
    for (const file of resolverOf(snapshot).epoch.reads.keys()) snapshot.readConfig(file);
    const isFinal = (file: IndexedFile | undefined): boolean => !!file && !types?.hasDoubts(file);
    const kept = [...results].filter(([name]) => isFinal(snapshot.files.get(name)));
    writeCacheFile(this.file, JSON.stringify({ key, configs: [...snapshot.watched], results: kept } satisfies Saved));
  }

  /** Undefined while some file's content is unknown or unsaved, or a limit has cut its analysis short. */
  private key(): string | undefined {
    const { files, listing, settings } = this.snapshot;
    const all = [...files.values()];
    if (all.some(({ content, overlay, provisional }) => !content || overlay !== undefined || provisional))
      return undefined;
    const rows = all.map((file) => [file.path, file.content?.key, file.wanted, file.problem]);
    return digest(JSON.stringify([rows, [...listing.configs.keys()], listing.skipped, settings.identity]));
  }
}
