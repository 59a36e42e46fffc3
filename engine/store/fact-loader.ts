import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { readText, type ReadResult } from '../base/read-text';
import { isTooRecent, sizeIn } from '../base/stamp';
import { digest } from '../base/storage';
import type { Task } from '../base/task';
import type { Layer } from './layer';
import { machineMadeText } from '../project/foreign-code';
import { FileChanged } from './consistency';
import type { FactStore } from './fact-store';
import type { Content, IndexedFile } from './indexed-file';
import type { PackedLayer, Summary } from './parse-job';
import { JOBS_AHEAD, type ParserPool } from './parser-pool';

const FILES_WITHOUT_PROGRESS = 20;

/** Files that the cache answers need no waiting, so a long run of them must make way for other calls. */
const FILES_BETWEEN_PAUSES = 200;

/** A file that really hangs the parser costs its time limit again this often. */
const RETRY_AFTER_MS = 120_000;

const LARGE_BATCH_FILES = 1000;
const GIANT_BYTES = 1_500_000;

const guessedEncoding = ({ encoding = 'utf-8' }: ReadResult): string => (encoding.startsWith('utf-') ? '' : encoding);

export const contentKey = (file: IndexedFile, read: ReadResult): string | undefined =>
  read.text === undefined ? undefined : digest(file.dialect + guessedEncoding(read), read.text);

/** A few bytes are too little to tell an encoding by, and a wrong guess shows as a syntax error. */
function withEncodingHint({ error, ...summary }: Summary, encoding: string): Summary {
  if (!error || !encoding) return { ...summary, error };
  const hint = `The file is not UTF-8, and its encoding was guessed as ${encoding}. Save it as UTF-8.`;
  return { ...summary, error: { ...error, message: `${error.message} ${hint}` } };
}

/** One call of `load`. */
interface Request {
  layers: readonly Layer[];
  /** Roughly its cost. An open file thus goes ahead of the ranking, and the ranking ahead of a check of the project. */
  size: number;
  signal?: AbortSignal;
}

/** Fills files with their facts: from the cache where their content is known, and else from a parser. */
export class FactLoader {
  /** What is known of each content, so that a renamed or touched file is not parsed again. */
  readonly contents = new Map<string, Content>();
  /** A file was found to have changed, so the last listing is out of date, whatever a watcher has said so far. */
  sawChange = false;
  private readonly running = new Map<IndexedFile, { size: number; done: Promise<void> }>();

  constructor(
    private readonly root: string,
    private readonly store: FactStore,
    private readonly pool: ParserPool,
    private readonly onChange: () => void,
  ) {}

  /** What stands at the file's path now. */
  read(file: IndexedFile): ReadResult {
    return file.overlay === undefined ? readText(path.join(this.root, file.path)) : { text: file.overlay };
  }

  /** The text that the file's facts come from. The first reading fixes it, and any other text after that throws. */
  text(file: IndexedFile): ReadResult {
    if (file.unreadable !== undefined) return { problem: file.unreadable };
    const result = this.read(file);
    const key = contentKey(file, result);
    if (file.content && file.content.key !== key) {
      file.doubtful = this.sawChange = true;
      throw new FileChanged(file.path);
    }
    file.unreadable = result.problem;
    if (file.content || key === undefined) return result;
    file.content = this.contents.get(key) ?? { key, machineMade: machineMadeText(result.text ?? '') };
    if (file.overlay === undefined) {
      file.doubtful = isTooRecent(file.stamp);
      this.contents.set(key, file.content);
      this.onChange();
    }
    return result;
  }

  isMachineMade(file: IndexedFile): boolean {
    return (file.content ? file.content.machineMade : machineMadeText(this.read(file).text ?? '')) !== undefined;
  }

  async load(files: Iterable<IndexedFile>, layers: readonly Layer[], task: Task): Promise<void> {
    const pending = [...files].filter((file) => !file.has(layers));
    const total = pending.length;
    const request = { layers, size: total * (1 + layers.length), signal: task.signal };
    let done = 0;
    const fillAll = async (batch: readonly IndexedFile[]): Promise<void> => {
      let next = 0;
      const work = async (): Promise<void> => {
        for (let file = batch[next++]; file; file = batch[next++]) {
          task.signal?.throwIfAborted();
          await this.fill(file, request, total - done);
          if (++done % FILES_BETWEEN_PAUSES === 0) await setImmediate();
          if (total > FILES_WITHOUT_PROGRESS) task.onProgress?.({ message: 'Analysing files', done, total });
        }
      };
      // More than the workers hold, so that a place that comes free is not taken by a larger request.
      await Promise.all(Array.from({ length: Math.min(batch.length, (this.pool.size + 1) * JOBS_AHEAD) }, work));
    };
    if (total <= LARGE_BATCH_FILES || layers.length === 0) return fillAll(pending);
    // A worker keeps the memory that it has grown into. So giants go first, while little else is held, and the workers
    // are ended after them, and again before anything is built from a whole project's facts.
    const isGiant = ({ stamp }: IndexedFile): boolean => sizeIn(stamp) > GIANT_BYTES;
    for (const batch of [pending.filter(isGiant), pending.filter((file) => !isGiant(file))]) {
      await fillAll(batch);
      if (batch.length > 0) await this.pool.release();
    }
  }

  private async fill(file: IndexedFile, request: Request, left: number): Promise<void> {
    while (!file.has(request.layers)) {
      const other = this.running.get(file);
      // A larger request's job may be far back in the queue. If the other is cancelled, this one makes its own attempt.
      if (other && other.size <= request.size) await other.done.catch(() => undefined);
      else {
        const done = this.compute(file, request, left).finally(() => {
          if (this.running.get(file)?.done === done) this.running.delete(file);
        });
        this.running.set(file, { size: request.size, done });
        await done;
      }
    }
  }

  takeCached(file: IndexedFile, layers: readonly Layer[]): boolean {
    const { content } = file;
    for (const layer of content?.summary && !file.skipped ? layers : []) {
      const packed = content && !file.has([layer]) ? this.store.get(layer, content.key) : undefined;
      if (packed !== undefined) file.setLayer(layer, packed);
    }
    return file.has(layers);
  }

  private async compute(file: IndexedFile, { layers, size, signal }: Request, left: number): Promise<void> {
    if (this.takeCached(file, layers)) return;
    const read = this.text(file);
    const { text } = read;
    const { content } = file;
    if (text === undefined || !content || this.takeCached(file, layers)) return;

    const onDisk = file.overlay === undefined;
    this.pool.expect(left, layers.length);
    const missing = layers.filter((layer) => !file.has([layer]));
    const result = await this.pool.parse({ text, dialect: file.dialect, layers: missing }, size, signal);
    if (result.provisional) file.provisional = { until: Date.now() + RETRY_AFTER_MS, failure: result.failure };
    else content.failure = result.failure;
    if (result.failure === undefined) {
      content.summary = withEncodingHint(result.summary, guessedEncoding(read));
      for (const [layer, packed] of Object.entries(result.layers) as [Layer, PackedLayer][]) {
        file.setLayer(layer, packed);
        if (onDisk && !result.provisional) this.store.set(layer, content.key, packed);
      }
    }
    if (onDisk) this.onChange();
  }
}
