import path from 'node:path';
import { pauseAfter } from '../../../base/pause';
import type { Task } from '../../../base/task';
import { LIBRARIES } from '../../../semantics/libraries';
import { folderOf } from '../../../semantics/modules/project-files';
import { resolverOf } from '../../../semantics/modules/snapshot-files';
import type { Layer } from '../../../store/layer';
import type { IndexedFile } from '../../../store/indexed-file';
import { perObject } from '../../../store/memo';
import type { Snapshot } from '../../../store/snapshot';
import { pagesMayProvide } from './page-globals';

/** A name that this many files read is a global that something outside the source provides. */
const READERS_OF_A_GLOBAL = 3;
const CONFIGS = [
  'package.json',
  '.eslintrc',
  '.eslintrc.js',
  '.eslintrc.cjs',
  '.eslintrc.json',
  '.eslintrc.yml',
  '.eslintrc.yaml',
  '.jshintrc',
  'biome.json',
];
const AUTO_IMPORTS = /"(?:nuxt3?|nitropack|wxt|unplugin-auto-import|meteor-node-stubs)"\s{0,9}:/;

/** Calls `take` with a hash of each word. */
function hashWords(text: string, take: (hash: number) => void): void {
  let hash = 0;
  for (let i = 0; i <= text.length; i++) {
    const code = text.charCodeAt(i);
    const letter = code | 32;
    if ((letter >= 97 && letter <= 122) || (code >= 48 && code <= 57)) hash = Math.imul(hash ^ code, 0x9e3779b1) | 1;
    else if (hash !== 0) {
      take(hash >>> 8);
      hash = 0;
    }
  }
}

/** For each file, one bit for each of its words, so that typing a new name does not read the project again. */
const wordBits = perObject((file: IndexedFile, snapshot: Snapshot) => {
  const { text = '' } = snapshot.text(file);
  const bits = new Uint8Array(256 + (text.length >>> 3));
  hashWords(text, (hash) => (bits[(hash >>> 3) % bits.length] = bitsAt(bits, hash) | (1 << (hash & 7))));
  return bits;
});

function mayMention(snapshot: Snapshot, file: IndexedFile, hashes: readonly number[]): boolean {
  const bits = wordBits(file, snapshot);
  return hashes.every((hash) => bitsAt(bits, hash) & (1 << (hash & 7)));
}

const bitsAt = (bits: Uint8Array, hash: number): number => bits[(hash >>> 3) % bits.length] ?? 0;

/** The files that may have one of the names in their text. One whose facts are at hand is listed without being read. */
export async function filesMentioning(
  snapshot: Snapshot,
  names: readonly string[],
  task: Task,
  wanted: (file: IndexedFile) => boolean = () => true,
): Promise<IndexedFile[]> {
  const words = names.map((name) => {
    const hashes: number[] = [];
    hashWords(name, (hash) => hashes.push(hash));
    return hashes;
  });
  const files: IndexedFile[] = [];
  let seen = 0;
  for (const file of snapshot.files.values()) {
    if (!wanted(file)) continue;
    if (file.has(['summaries']) || words.some((hashes) => mayMention(snapshot, file, hashes))) files.push(file);
    await pauseAfter(++seen, task.signal);
  }
  return files;
}

const isProvidedAt = (snapshot: Snapshot, folder: string, name: string): boolean =>
  LIBRARIES.some(({ provides = {} }) =>
    Object.entries(provides).some(
      ([dependency, names]) => names.includes(name) && resolverOf(snapshot).packages.declared(dependency, folder),
    ),
  );

export type GlobalStatus = 'absent' | 'doubtful' | 'present';

/** Says whether the project provides a global, parsing only the files that have its name in their text. */
export class ProjectGlobals {
  private readonly created = new Set<string>();
  private readonly readers = new Map<string, number>();
  private readonly counted = new Set<IndexedFile>();
  private readonly configs = new Map<string, string>();

  constructor(private readonly snapshot: Snapshot) {}

  /** Must finish before `statusOf` is asked about these names. */
  async prepare(names: readonly string[], layers: readonly Layer[], task: Task): Promise<void> {
    if (names.length === 0) return;
    const uncounted = (file: IndexedFile): boolean => !this.counted.has(file);
    const relevant = await filesMentioning(this.snapshot, names, task, uncounted);
    await this.snapshot.load(relevant, layers, task);
    for (const file of relevant) {
      if (this.counted.has(file)) continue;
      this.counted.add(file);
      const { created = [], read = [] } = file.facts('summaries')?.globals ?? {};
      for (const name of created) this.created.add(name);
      for (const name of read) this.readers.set(name, (this.readers.get(name) ?? 0) + 1);
    }
  }

  statusOf(name: string, file: string, inPage = false): GlobalStatus {
    const readers = this.readers.get(name) ?? 0;
    if (this.created.has(name) || readers >= READERS_OF_A_GLOBAL) return 'present';
    if (isProvidedAt(this.snapshot, folderOf(file), name)) return 'present';
    const config = this.configsAbove(path.posix.dirname(file));
    const declared = new RegExp(`["'\\s]${name.replaceAll('$', '\\$')}["']?\\s*:\\s*["']?(?:true|false|read|writ)`);
    if (declared.test(config)) return 'present';
    if (AUTO_IMPORTS.test(config)) return 'doubtful';
    return pagesMayProvide(this.snapshot, name, inPage) ? 'doubtful' : 'absent';
  }

  /** The package manifests and the linters' lists of globals that apply to a folder. */
  private configsAbove(folder: string): string {
    let text = this.configs.get(folder);
    if (text === undefined) {
      const own = CONFIGS.map((name) => this.snapshot.readConfig(`${folder}/${name}`).text ?? '').flatMap((config) => [
        AUTO_IMPORTS.exec(config)?.[0] ?? '',
        ...(config.match(/\bglobals["']?\s{0,9}:[^}]{0,20000}/g) ?? []),
      ]);
      text = own.join('\n') + (folder === '.' ? '' : this.configsAbove(path.posix.dirname(folder)));
      this.configs.set(folder, text);
    }
    return text;
  }
}
