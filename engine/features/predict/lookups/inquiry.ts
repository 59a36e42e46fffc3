import type { Task } from '../../../base/task';
import { FileChanged } from '../../../store/consistency';
import { quoted, visible } from '../context/listing';
import type { Excerpt } from '../context/material';
import type { Answered, Model, Question } from '../model/model';
import type { Excerpts } from './excerpts';
import { describeLookup, lookupSchema, MAX_LOOKUPS } from './lookup';
import { serve, type Served } from './serve';

/** The first question, and two rounds of look-ups. */
export const MAX_ROUNDS = 3;
/** A first prompt takes at most this share of a model's input, so that look-ups have room. */
export const FIRST_PROMPT_SHARE = 0.7;
const RESULTS_PER_ROUND = 20_000;
/** For the headings and the task that are added to a later prompt. */
const FRAME_LENGTH = 1500;

export interface Topic<T> {
  /** The first question; or, given the latest answer, what must be shown again to judge it. Without the task. */
  question(latest?: T): Question<T>;
  task: string;
  /** The files under review. */
  files: ReadonlySet<string>;
  /** False when the request forbids text from any other file. */
  sendsContext: boolean;
}

export const firstQuestion = <T>(topic: Topic<T>): Question<T> => {
  const question = topic.question();
  return { ...question, prompt: `${question.prompt}\n\n# Your task\n\n${topic.task}` };
};

/** One question and its rounds of look-ups. Each round is saved, so asking again resumes where it stopped. */
export class Inquiry<T extends { findings: unknown[]; lookups: unknown[] }> {
  /** Of the latest round that gave one. */
  answered?: Answered<T>;
  /** Why the latest round failed. */
  error?: string;
  readonly lookups: string[] = [];
  /** The code that look-ups showed. */
  readonly shown: Excerpt[] = [];
  readonly warnings: string[] = [];
  cached = true;
  /** The most secrets that one round masked. */
  masked = 0;
  private rounds = 0;
  private readonly results: string[] = [];

  constructor(
    private readonly topic: Topic<T>,
    private readonly model: Model,
    /** Without it, no look-up is served. */
    private readonly source: Excerpts | undefined,
    private readonly task: Task,
  ) {}

  /** The model wants to see more, so its answer is provisional. */
  get unfinished(): boolean {
    return (this.answered?.answer.lookups.length ?? 0) > 0;
  }

  get canContinue(): boolean {
    return (
      this.rounds === 0 ||
      (this.source !== undefined && this.unfinished && this.error === undefined && this.rounds < MAX_ROUNDS)
    );
  }

  /** Asks once. With `last`, the model is told that it can look up no more. */
  async round(last = false): Promise<void> {
    const latest = this.answered?.answer;
    const final = ++this.rounds === MAX_ROUNDS || last;
    const question = await this.model.prepare(latest ? await this.followUp(latest, final) : firstQuestion(this.topic));
    this.masked = Math.max(this.masked, question.masked);
    const result = await this.model.ask(question);
    if (result.error !== undefined) this.error = result.error;
    else this.answered = result;
    this.cached &&= result.error === undefined && result.cached === true;
    this.warnings.push(...(result.error === undefined ? (result.warnings ?? []) : []));
  }

  private async followUp(latest: T, final: boolean): Promise<Question<T>> {
    const question = this.topic.question(latest);
    const findings = latest.findings.map((finding) => visible(JSON.stringify(finding))).join('\n') || 'None.';
    const taken = [question.system, question.prompt, findings, ...this.results].join('').length + FRAME_LENGTH;
    let room = Math.min(RESULTS_PER_ROUND, this.model.inputLimit - taken);
    for (const asked of latest.lookups.slice(0, MAX_LOOKUPS)) {
      const { title, excerpts, note } = await this.look(asked);
      const rows = [`## ${title}`, note?.trim()];
      for (const excerpt of excerpts) {
        const text = `In ${quoted(excerpt.file)}:\n${excerpt.listing}`;
        const fits = text.length <= room;
        rows.push(fits ? text : `No room for what is in ${quoted(excerpt.file)}.`);
        if (fits) this.shown.push(excerpt);
        room -= rows.at(-1)?.length ?? 0;
      }
      this.results.push(rows.filter(Boolean).join('\n'));
    }
    const parts = [
      question.prompt,
      '# Your findings so far',
      findings,
      '# Results of your look-ups',
      ...this.results,
      latest.lookups.length > MAX_LOOKUPS && `Only the first ${MAX_LOOKUPS} look-ups of a round are served.`,
      '# Your task',
      'Try to disprove each finding with these results. Drop those that fall, score the rest again, and add any defect that the results show. ' +
        'This answer replaces the earlier one, so repeat every finding that stands. ' +
        (final
          ? 'No more look-ups are served: leave "lookups" empty. '
          : 'Look up more only if a finding turns on it. ') +
        'Answer with the JSON object only.',
    ];
    return { ...question, prompt: parts.filter(Boolean).join('\n\n') };
  }

  private async look(asked: unknown): Promise<Served & { title: string }> {
    const { data: lookup } = lookupSchema.safeParse(asked);
    const title = lookup ? describeLookup(lookup) : `malformed look-up ${quoted(JSON.stringify(asked).slice(0, 100))}`;
    const refuse = (note: string): Served & { title: string } => ({ title, excerpts: [], note });
    if (this.lookups.includes(title)) return refuse('Answered above.');
    this.lookups.push(title);
    if (!lookup || !this.source) return refuse('Refused: it has none of the forms that are served.');
    if (
      !(this.model.sendsContext && this.topic.sendsContext) &&
      !(lookup.kind === 'lines' && this.topic.files.has(lookup.file))
    )
      return refuse('Refused: the user allows only lines of the files under review.');
    try {
      return { title, ...(await serve(lookup, this.source, this.topic.files, this.task)) };
    } catch (error) {
      // Starting the whole call again would pay for the earlier rounds twice.
      if (error instanceof FileChanged) return refuse('Not served: the project changed during the review.');
      throw error;
    }
  }
}
