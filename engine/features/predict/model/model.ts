import { isDeepStrictEqual } from 'node:util';
import { InputError, messageOf } from '../../../base/errors';
import { explainTo, type Task } from '../../../base/task';
import type { Workspace } from '../../../store/workspace';
import { problemOf, ProviderFailure } from '../failure';
import { wholePrompt, type Prompt } from './prompt';
import type { ProviderId } from '../providers';
import { chooseProvider, escapedFor, surroundingsOf, type Choice } from '../providers/choose';
import { editorSettings, type EditorSettings } from '../providers/editor-settings';
import type { Reply, Reviewer, Usage } from '../providers/provider';
import { answerKey, answersTo } from '../saved/answers';
import { timeoutSeconds, withDeadline } from './deadline';
import { readReply, type ReplyFormat } from './reply';
import { countMasks, maskSecrets } from './secrets';

export interface ModelOptions {
  provider?: ProviderId;
  model?: string;
  /** Ask again although a saved answer fits. */
  refresh?: boolean;
  /** Projects that the request touches beyond the workspace's roots. No program is taken from them. */
  roots?: readonly string[];
}

export interface Question<T> extends Prompt {
  format: ReplyFormat<T>;
}

/** A question as it would be sent: masked, and escaped for its provider. */
export interface Prepared<T> extends Question<T> {
  /** Both parts as one text, to show to the user. */
  text: string;
  /** What its answer is saved under. */
  key: string;
  /** How many secrets are masked in it. */
  masked: number;
}

export interface Answered<T> {
  answer: T;
  error?: undefined;
  /** The model that answered, where that is known. */
  model?: string;
  usage?: Usage;
  cached?: true;
  warnings?: string[];
}

export interface Unanswered {
  answer?: undefined;
  /** The cause and the way out, worded for the task's host. */
  error: string;
}

/** MCP clients give up on a call that stays silent, and a model can think for minutes. */
const HEARTBEAT_MS = 5000;
/** For a model that states no limit: about 64,000 tokens of code. */
const DEFAULT_INPUT_LIMIT = 200_000;

const SETTINGS_CHANGED = "Not sent: the user's provider or context settings changed meanwhile. Ask again.";

/** Text from a provider that then failed counts only if it is whole and reports something. */
function answerIn<T>({ text, failure }: Reply, { format, system }: Question<T>): { json: unknown; answer: T } {
  try {
    const read = readReply(text, format, system);
    if (failure === undefined || !format.isClean?.(read.answer)) return read;
  } catch (error) {
    if (failure === undefined) throw error;
  }
  throw failure;
}

/** The model that one request asks. Every feature's calls go through it. */
export class Model {
  readonly provider: ProviderId;
  /** False for the provider `local`, and when there is an obstacle. */
  readonly available: boolean;
  /** Why no model can be asked, although one was wanted. */
  readonly obstacle?: string;
  /** The most characters that a system prompt and a prompt may have together. */
  readonly inputLimit: number;
  /** False when the user's settings forbid text from any file but those under review. */
  readonly sendsContext: boolean;
  /** How many calls were made. Saved answers do not count. */
  calls = 0;
  /** What is reported, and repeated while a call lasts. Set it to show the request's own steps. */
  progress: Parameters<NonNullable<Task['onProgress']>>[0];
  /** A failure that every further call would repeat. */
  private stoppedBy?: ProviderFailure;

  private constructor(
    private readonly choice: Choice,
    private readonly settings: EditorSettings | undefined,
    private readonly refresh: boolean,
    private readonly task: Task,
  ) {
    this.provider = choice.id;
    this.available = choice.reviewer !== undefined;
    this.obstacle = choice.obstacle;
    this.inputLimit = choice.reviewer?.inputLimit ?? DEFAULT_INPUT_LIMIT;
    this.sendsContext = settings?.sendContext ?? false;
    this.progress = { message: `Asking ${choice.id}`, done: 0, total: 1 };
  }

  /** Sends nothing. Throws an `InputError` for a bad model name. */
  static choose(workspace: Workspace, options: ModelOptions, task: Task): Promise<Model> {
    const surroundings = surroundingsOf(workspace, options.roots);
    const choice = chooseProvider(options.provider, options.model, surroundings);
    return Promise.resolve(new Model(choice, surroundings.settings, options.refresh ?? false, task));
  }

  /** Sends nothing, and works with no model too. Mask each file before you cut or number it: this pass sees only what is left. */
  async prepare<T>({ system, prompt: body, format }: Question<T>): Promise<Prepared<T>> {
    const prompt = { system, prompt: escapedFor(this.provider, await maskSecrets(body)) };
    const key = answerKey(prompt, this.provider, this.choice.reviewer?.model);
    return { ...prompt, format, text: wholePrompt(prompt), key, masked: countMasks(prompt.prompt) };
  }

  /** The answer that `ask` would give at no cost. */
  saved<T>({ key, format }: Prepared<T>): Answered<T> | undefined {
    const record = this.refresh ? undefined : answersTo(format.schema).read(key);
    return record && { answer: format.schema.parse(record.answer), model: record.model, cached: true };
  }

  /** From a saved answer if one fits, else from one call. It rejects only when cancelled, or for a bad time limit. */
  async ask<T>(question: Question<T> | Prepared<T>, { save = true } = {}): Promise<Answered<T> | Unanswered> {
    const { reviewer, obstacle = 'The provider "local" asks no model.' } = this.choice;
    if (!reviewer) return { error: obstacle };
    const prepared = 'key' in question ? question : await this.prepare(question);
    const saved = this.saved(prepared);
    if (saved) return saved;
    const worded = (failure: ProviderFailure): string => explainTo(this.task, problemOf(failure, reviewer));
    if (this.stoppedBy) return { error: `Not sent, after an earlier failure: ${worded(this.stoppedBy)}` };
    if (!isDeepStrictEqual(editorSettings(), this.settings)) return { error: SETTINGS_CHANGED };
    try {
      const answered = await this.call(reviewer, prepared, save);
      this.task.signal?.throwIfAborted();
      return answered;
    } catch (error) {
      this.task.signal?.throwIfAborted();
      if (error instanceof InputError) throw error;
      const failure = error instanceof ProviderFailure ? error : new ProviderFailure('other', messageOf(error));
      if (failure.endsBatch) this.stoppedBy = failure;
      return { error: worded(failure) };
    }
  }

  private async call<T>(reviewer: Reviewer, question: Prepared<T>, save: boolean): Promise<Answered<T>> {
    const { system, prompt, format, key } = question;
    const seconds = timeoutSeconds();
    const heartbeat = setInterval(() => this.task.onProgress?.(this.progress), HEARTBEAT_MS);
    this.calls++;
    const reply = await withDeadline(seconds, this.task.signal, (signal) =>
      reviewer.ask({ system, prompt, jsonSchema: format.jsonSchema }, signal),
    ).finally(() => clearInterval(heartbeat));
    const { json, answer } = answerIn(reply, question);
    const answered = { answer, model: reply.model ?? reviewer.model, usage: reply.usage };
    try {
      const record = { savedAt: new Date().toISOString(), provider: reviewer.id, model: answered.model, answer: json };
      if (save) answersTo(format.schema).write(key, record);
      return answered;
    } catch (error) {
      const warning = `The verdict could not be saved, so asking again will cost another call: ${messageOf(error)}.`;
      return { ...answered, warnings: [warning] };
    }
  }
}
