import fs from 'node:fs';
import path from 'node:path';
import { normalizeText } from '../base/decode';
import { badArgument, diskProblem, InputError } from '../base/errors';
import { MAX_SOURCE_BYTES } from '../base/limits';
import { absolutePath, isInside, relativePath, spelledIn } from '../base/paths';
import { readText } from '../base/read-text';
import { dialectOf, SOURCE_EXTENSIONS } from '../project/dialect';
import { nearestFolderWith } from '../project/repository';
import type { IndexedFile } from './indexed-file';
import { Memo } from './memo';
import { ParserPool } from './parser-pool';
import type { ParserLimits } from './parser-thread';
import { ProjectIndex, type View } from './project-index';
import type { Snapshot } from './snapshot';

export interface EditorModelRequest {
  system: string;
  prompt: string;
  model?: string;
}

/** Asks one of the editor's own language models, and gives its reply with the model's name. */
export type AskEditorModel = (
  request: EditorModelRequest,
  signal?: AbortSignal,
) => Promise<{ text: string; model: string }>;

export interface WorkspaceOptions {
  /** Absolute folders. The first is the default `directory`. */
  roots: readonly string[];
  /** When false, nothing may start git or a model. */
  trusted?: boolean;
  askEditorModel?: AskEditorModel;
  parserLimits?: Partial<ParserLimits>;
}

export type SnapshotOptions = Pick<View, 'maxFiles' | 'reuseListing'> & {
  /** Absolute paths of files to analyse even where discovery would leave them out. */
  wanted?: readonly string[];
};

export interface Located {
  snapshot: Snapshot;
  file: IndexedFile;
}

/** How many indexes of folders other than the roots stay in memory. */
const MAX_EXTRA_PROJECTS = 6;

/** All the state of a running engine: an index for each folder asked about, unsaved text, and the workers. */
export class Workspace {
  roots: readonly string[] = [];
  trusted: boolean;
  readonly askEditorModel?: AskEditorModel;
  /** For state with the engine's lifetime. A value's `dispose` method, if it has one, is called at the end. */
  readonly services = new Memo<Workspace>(this);
  private readonly pool: ParserPool;
  private readonly projects = new Map<string, ProjectIndex>();
  private readonly overlays = new Map<string, string>();

  constructor(options: WorkspaceOptions) {
    this.setRoots(options.roots);
    this.trusted = options.trusted ?? true;
    this.askEditorModel = options.askEditorModel;
    this.pool = new ParserPool(options.parserLimits);
  }

  setRoots(roots: readonly string[]): void {
    this.roots = [...new Set(roots.map((root) => absolutePath(root)))];
  }

  /** Unsaved text that stands in for a file until it is taken back with undefined. */
  setOverlay(file: string, text: string | undefined): void {
    const key = this.spell(absolutePath(file));
    if (text === undefined || text.length > MAX_SOURCE_BYTES) this.overlays.delete(key);
    else this.overlays.set(key, normalizeText(text));
  }

  /** The absolute path that an argument means. With several roots, a relative one is taken from the first that has it. */
  resolve(name: string, directory?: string): string {
    if (name.includes('\0'))
      throw badArgument(undefined, `${JSON.stringify(name)} is not a path: it holds a NUL character.`);
    const bases = directory === undefined ? this.roots : [this.directory(directory)];
    const candidates = bases.map((base) => absolutePath(base, name));
    const found = candidates.find((candidate) => fs.existsSync(candidate)) ?? candidates[0];
    if (found === undefined && !path.isAbsolute(name))
      throw new InputError({
        kind: 'state',
        cause: 'No folder is open.',
        waysOut: ['open one', { give: 'an absolute path' }],
      });
    return this.spell(found ?? absolutePath(name), bases);
  }

  /** The folder that a `directory` argument names. */
  directory(name = '.'): string {
    const folder = this.resolve(name);
    let isFolder: boolean;
    try {
      isFolder = fs.statSync(folder).isDirectory();
    } catch (error) {
      throw badArgument('directory', `${folder} ${diskProblem(error)}.`, { give: "the path of a project's folder" });
    }
    if (!isFolder)
      throw badArgument('directory', `${folder} is a file, not a folder.`, { give: 'the folder that holds it' });
    return folder;
  }

  /** The project that a file belongs to: the innermost root, else the nearest repository, package or its own folder. */
  rootOf(file: string): string {
    const folder = path.dirname(file);
    const [root] = this.roots.filter((candidate) => isInside(candidate, file)).sort((a, b) => b.length - a.length);
    return root ?? nearestFolderWith('.git', folder) ?? nearestFolderWith('package.json', folder) ?? folder;
  }

  /** A folder's files as they are now. */
  snapshot(directory?: string, { wanted = [], ...view }: SnapshotOptions = {}): Snapshot {
    const root = this.directory(directory);
    const overlays = [...this.overlays].filter(([file]) => isInside(root, file));
    return this.project(root).snapshot({
      ...view,
      overlays: new Map(overlays.map(([file, text]) => [relativePath(root, file), text])),
      wanted: wanted.map((file) => relativePath(root, file)),
    });
  }

  /** The absolute path of the source file that a `file` argument names. Throws if it cannot be analysed. */
  sourcePath(name: string, directory?: string): string {
    const file = this.resolve(name, directory);
    const problem = this.overlays.has(file) ? undefined : readText(file).problem;
    if (
      !dialectOf(file) &&
      (!problem || !fs.statSync(file, { throwIfNoEntry: false })?.isDirectory()) &&
      problem !== 'does not exist'
    ) {
      throw badArgument('file', `${file} is not JavaScript or TypeScript source.`, {
        give: `a file that ends in ${SOURCE_EXTENSIONS.join(', ')}`,
      });
    }
    if (problem) throw badArgument('file', `${file} ${problem}.`, { give: 'the path of a readable source file' });
    return file;
  }

  /** The file that a `file` argument names, in its project or in `directory`. Its facts are not loaded yet. */
  locate(name: string, directory?: string, options: SnapshotOptions = {}): Located {
    const absolute = this.sourcePath(name, directory);
    const root = directory === undefined ? this.rootOf(absolute) : this.directory(directory);
    const outside = (): InputError =>
      badArgument('file', `${absolute} is outside directory ${root}.`, { give: 'a directory that holds it, or none' });
    if (!isInside(root, absolute)) throw outside();
    const snapshot = this.snapshot(root, { ...options, wanted: [absolute, ...(options.wanted ?? [])] });
    const file = snapshot.files.get(relativePath(root, absolute));
    if (!file) throw outside();
    return { snapshot, file };
  }

  /** Saves the caches, and ends the workers and all services. */
  async dispose(): Promise<void> {
    this.pool.dispose();
    for (const project of this.projects.values()) project.save();
    await Promise.all(
      this.services.values().map(async (service) => (service as { dispose?: () => unknown }).dispose?.()),
    );
  }

  /** One spelling for each file, or a second one would be a file that nothing imports. */
  private spell(file: string, folders = this.roots): string {
    const spelled = spelledIn(folders, file);
    // A link's own name decides whether it is source.
    return dialectOf(spelled) === dialectOf(file) ? spelled : file;
  }

  private project(root: string): ProjectIndex {
    const project = this.projects.get(root) ?? new ProjectIndex(root, this.pool);
    // A map keeps the order of insertion, so the least recently used come first.
    this.projects.delete(root);
    this.projects.set(root, project);
    const extra = [...this.projects.values()].filter((other) => !this.roots.includes(other.root));
    for (const stale of extra.slice(0, -MAX_EXTRA_PROJECTS)) {
      stale.save();
      this.projects.delete(stale.root);
    }
    return project;
  }
}
