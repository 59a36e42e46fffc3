import { setImmediate } from 'node:timers/promises';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { describeSyntaxError } from '../ranking';
import type { Answer } from './answer';
import { isChanged, maskedChange } from './change';
import { contextFor } from './context/gather';
import { describeRange, linesIn, splitLines } from './context/listing';
import type { Material } from './context/material';
import { MAX_SOURCE_CHARACTERS, sliceSource } from './context/slice';
import { FIRST_PROMPT_SHARE, firstQuestion } from './lookups/inquiry';
import { Model, type ModelOptions, type Prepared } from './model/model';
import { maskSecrets } from './model/secrets';
import { topicOf } from './prompt';
import { subjectsOf, type Failure, type Subject } from './subjects';

export interface PlanOptions extends ModelOptions {
  files: readonly string[];
  calleeContext: boolean;
  multi: boolean;
  base?: string;
  investigate?: boolean;
  failure?: string;
}

/** One model call, ready to be made. */
export interface FileQuestion extends Prepared<Answer> {
  material: Material;
  truncated?: string;
}

export interface Plan {
  model: Model;
  /** A file with no code has no question, nor has any when no model is to be asked. */
  items: { subject: Subject; question?: FileQuestion }[];
  failures: Failure[];
}

const MAX_NAMED_RANGES = 200;
/** Each attempt to fit a model's limit sends at most this share of the source that the last did. */
const SHRINK = 0.9;

function describeOmitted({ slice: { omitted } }: Material, budget: number): string | undefined {
  if (omitted.length === 0) return undefined;
  const named = omitted.slice(0, MAX_NAMED_RANGES).map(describeRange).join(', ');
  const rest = omitted.slice(MAX_NAMED_RANGES);
  const more = rest[0] ? ` and ${plural(rest.length, 'more range')} from line ${rest[0].start} on` : '';
  return `Not reviewed: lines ${named}${more}. At most ${plural(budget, 'character')} of a file are sent${budget < MAX_SOURCE_CHARACTERS ? ' to this model' : ''}.`;
}

async function materialOf(subject: Subject, options: PlanOptions, budget: number, task: Task): Promise<Material> {
  const { snapshot, file, text, findings } = subject;
  const lines = splitLines(await maskSecrets(text));
  const change = subject.change && (await maskedChange(subject.change, subject.lines));
  const changed = new Set([
    ...(change?.added.flatMap(linesIn) ?? []),
    ...(change?.removed.map(({ before }) => before).filter((line) => isChanged(change, line)) ?? []),
  ]);
  const slice = sliceSource(
    {
      lines,
      outline: file.facts('outline') ?? [],
      functions: file.facts('functions') ?? [],
      focus: [...changed, ...findings.filter(({ actionable }) => actionable).map(({ line }) => line)],
    },
    budget,
  );
  const context = await contextFor(
    {
      snapshot,
      file,
      lines,
      characters: Math.min(text.length, budget / 4),
      sent: slice.sent,
      isChanged: (line) => changed.has(line),
      leads: findings,
      calleeContext: options.calleeContext,
    },
    task,
  );
  const error = file.summary?.error;
  const parseError = error && describeSyntaxError(error);
  const investigate = options.investigate ? (options.calleeContext ? 'the project' : 'this file') : undefined;
  const failure = options.failure && (await maskSecrets(options.failure));
  return { file: file.path, lines, slice, context, change, parseError, multi: options.multi, investigate, failure };
}

/** With as much of the file as the model takes. */
async function questionAbout(subject: Subject, options: PlanOptions, model: Model, task: Task): Promise<FileQuestion> {
  const allowed = { ...options, calleeContext: options.calleeContext && model.sendsContext };
  for (let budget = MAX_SOURCE_CHARACTERS; ;) {
    const material = await materialOf(subject, allowed, budget, task);
    const prepared = await model.prepare(firstQuestion(topicOf(material)));
    const share = (model.inputLimit * (options.investigate ? FIRST_PROMPT_SHARE : 1)) / prepared.text.length;
    if (share >= 1 || material.slice.sent.size === 0)
      return { ...prepared, material, truncated: describeOmitted(material, budget) };
    budget = Math.floor(Math.min(budget, subject.text.length) * Math.min(share, SHRINK));
  }
}

/** Works out all that would be sent, and sends nothing. With `preview`, also where no model could be asked. */
export async function planReview(
  workspace: Workspace,
  options: PlanOptions,
  task: Task,
  preview = false,
): Promise<Plan> {
  const { subjects, failures } = await subjectsOf(workspace, options.files, options.base, task);
  const roots = subjects.map(({ snapshot }) => snapshot.root);
  const model = await Model.choose(workspace, { ...options, roots }, task);
  const asks = model.available || (preview && (model.provider !== 'local' || model.obstacle !== undefined));
  const items: Plan['items'] = [];
  for (const subject of subjects) {
    if (asks) task.onProgress?.({ message: 'Gathering context', done: items.length, total: subjects.length });
    // With every fact in memory nothing below waits, and a cancel would never be heard.
    await setImmediate();
    task.signal?.throwIfAborted();
    const hasCode = subject.text.trim() !== '';
    items.push({
      subject,
      question: asks && hasCode ? await questionAbout(subject, options, model, task) : undefined,
    });
  }
  return { model, items, failures };
}
