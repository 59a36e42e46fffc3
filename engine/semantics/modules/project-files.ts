import path from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { relativePath } from '../../base/paths';
import type { ReadResult } from '../../base/read-text';
import type { Listing } from '../../project/discover';
import type { Issue } from './model';

/** All that resolution may know of a project. */
export interface ResolverHost {
  root: string;
  files: ReadonlyMap<string, unknown>;
  listing: Pick<Listing, 'configs' | 'skipped'>;
  readConfig(file: string): ReadResult;
}

export type Json = Record<string, unknown>;

export const isJson = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** One string or a list of them, with anything else left out. */
export const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** Empty for the root. */
export const folderOf = (file: string): string => file.slice(0, Math.max(0, file.lastIndexOf('/')));

export const isOutside = (file: string): boolean => file === '..' || file.startsWith('../') || path.isAbsolute(file);

const sameKeys = (a: ReadonlyMap<string, unknown>, b: ReadonlyMap<string, unknown>): boolean =>
  a === b || (a.size === b.size && [...a.keys()].every((key) => b.has(key)));

/** Shared by a run of snapshots in which every specifier resolves alike. */
export interface Epoch {
  /** The settings files that any of them has read. */
  reads: Map<string, ReadResult>;
  /** By the settings file that they are about. */
  issues: Map<string, Issue>;
}

/** Paths and settings files as resolution sees them. Paths are relative to the root, and may lead above it. */
export class ProjectFiles {
  readonly epoch: Epoch = { reads: new Map(), issues: new Map() };
  private readonly reads = new Map<string, ReadResult>();
  private readonly parsed = new Map<string, Json | undefined>();
  private readonly chains = new Map<string, string[]>();
  private skipped?: Map<string, string>;

  constructor(
    readonly host: ResolverHost,
    earlier?: ProjectFiles,
  ) {
    if (earlier && this.continues(earlier)) this.epoch = earlier.epoch;
  }

  has(file: string): boolean {
    return this.host.files.has(file);
  }

  join(...parts: string[]): string {
    const joined = path.posix.join(...parts).replace(/(?<=.)\/$/, '');
    if (joined === '.') return '';
    // A path that climbs above the root may come back into it.
    return isOutside(joined) ? relativePath(this.host.root, path.resolve(this.host.root, joined)) : joined;
  }

  /** A folder and all above it, nearest first, up to the top of the disk. */
  upFrom(folder: string): string[] {
    let chain = this.chains.get(folder);
    if (!chain) {
      const parent = this.join(folder, '..');
      chain = parent === folder || path.isAbsolute(parent) ? [folder] : [folder, ...this.upFrom(parent)];
      this.chains.set(folder, chain);
    }
    return chain;
  }

  /** Why discovery left a path out, if it did. */
  leftOut(file: string): string | undefined {
    const skipped = (this.skipped ??= new Map(this.host.listing.skipped.map((row) => [row.path, row.reason])));
    return (
      skipped.get(file) ??
      this.upFrom(file)
        .map((folder) => skipped.get(`${folder}/`))
        .find(Boolean)
    );
  }

  read(file: string): ReadResult {
    let result = this.reads.get(file);
    if (!result) this.reads.set(file, (result = this.host.readConfig(file)));
    if (!this.epoch.reads.has(file)) this.epoch.reads.set(file, result);
    return result;
  }

  /** For a file of a kind that discovery lists, which saves asking the disk about each folder. */
  hasConfig(file: string): boolean {
    return isOutside(file) ? this.read(file).text !== undefined : this.host.listing.configs.has(file);
  }

  /** A JSON file, comments allowed. Of a damaged one, what could be read. */
  json(file: string): Json | undefined {
    if (!this.parsed.has(file)) this.parsed.set(file, this.parseJson(file));
    return this.parsed.get(file);
  }

  report(file: string, reason: string): void {
    this.epoch.issues.set(`${file}\0${reason}`, { file, reason });
  }

  /** True if every answer that `earlier` led to would be the same now. */
  private continues(earlier: ProjectFiles): boolean {
    const [now, then] = [this.host, earlier.host];
    return (
      sameKeys(now.files, then.files) &&
      sameKeys(now.listing.configs, then.listing.configs) &&
      (now.listing === then.listing || JSON.stringify(now.listing.skipped) === JSON.stringify(then.listing.skipped)) &&
      [...earlier.epoch.reads].every(
        ([file, was]) => this.read(file).text === was.text && this.read(file).problem === was.problem,
      )
    );
  }

  private parseJson(file: string): Json | undefined {
    const { text, problem } = this.read(file);
    if (text === undefined) {
      if (problem !== 'does not exist') this.report(file, `It ${problem}, so imports that depend on it may be missed.`);
      return undefined;
    }
    const errors: ParseError[] = [];
    let value: unknown;
    try {
      value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    } catch {
      this.report(file, 'It is nested too deeply to read, so imports that depend on it may be missed.');
    }
    if (errors[0]) {
      const line = text.slice(0, errors[0].offset).split('\n').length;
      const cause = `${printParseErrorCode(errors[0].error)} at line ${line}`;
      this.report(file, `It is not valid JSON (${cause}), so imports that depend on it may be missed.`);
    }
    return isJson(value) ? value : {};
  }
}
