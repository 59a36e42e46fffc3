import { setImmediate } from 'node:timers/promises';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { findRepository } from '../../project/repository';
import type { Workspace } from '../../store/workspace';
import { describeSyntaxError } from '../ranking';
import { isChanged } from './change';
import { contextFor } from './context/gather';
import { describeRange, linesIn } from './context/listing';
import type { Material } from './context/material';
import { MAX_SOURCE_CHARACTERS, sliceSource } from './context/slice';
import { buildPrompt, type Prompt } from './prompt';
import { chooseProvider, escapedFor, type Choice, type Surroundings } from './providers/choose';
import type { ProviderId } from './providers';
import { answerKey } from './saved/answers';
import { subjectsOf, type Failure, type Subject } from './subjects';

export interface PlanOptions {
  files: readonly string[];
  provider?: ProviderId;
  model?: string;
  calleeContext: boolean;
  multi: boolean;
  base?: string;
}

/** One model call, ready to be made. */
export interface Question {
  material: Material;
  /** Exactly as the provider is given it. */
  prompt: Prompt;
  /** What its answer is saved under. */
  key: string;
  truncated?: string;
}

export interface Plan {
  choice: Choice;
  /** A file with no code has no question, nor has any when no model is to be asked. */
  items: { subject: Subject; question?: Question }[];
  failures: Failure[];
}

const MAX_NAMED_RANGES = 200;

export function surroundingsOf(workspace: Workspace, otherRoots: readonly string[] = []): Surroundings {
  const roots = [...new Set([...workspace.roots, ...otherRoots])];
  const projects = roots.flatMap((root) => [root, findRepository(root)?.root ?? root]);
  return { projects, trusted: workspace.trusted, askEditor: workspace.askEditorModel };
}

function describeOmitted({ slice: { omitted } }: Material): string | undefined {
  if (omitted.length === 0) return undefined;
  const named = omitted.slice(0, MAX_NAMED_RANGES).map(describeRange).join(', ');
  const rest = omitted.slice(MAX_NAMED_RANGES);
  const more = rest[0] ? ` and ${plural(rest.length, 'more range')} from line ${rest[0].start} on` : '';
  return `Not reviewed: lines ${named}${more}. At most ${plural(MAX_SOURCE_CHARACTERS, 'character')} of a file are sent.`;
}

async function questionAbout(subject: Subject, options: PlanOptions, choice: Choice, task: Task): Promise<Question> {
  const { snapshot, file, text, lines, findings, change } = subject;
  const changed = new Set([
    ...(change?.added.flatMap(linesIn) ?? []),
    ...(change?.removed.map(({ before }) => before).filter((line) => isChanged(change, line)) ?? []),
  ]);
  const slice = sliceSource({
    lines,
    outline: file.facts('outline') ?? [],
    functions: file.facts('functions') ?? [],
    focus: [...changed, ...findings.filter(({ actionable }) => actionable).map(({ line }) => line)],
  });
  const context = await contextFor(
    {
      snapshot,
      file,
      characters: text.length,
      sent: slice.sent,
      isChanged: (line) => changed.has(line),
      leads: findings,
      calleeContext: options.calleeContext,
    },
    task,
  );
  const error = file.summary?.error;
  const parseError = error && describeSyntaxError(error);
  const material = { file: file.path, lines, slice, context, change, parseError, multi: options.multi };
  const { system, prompt: body } = buildPrompt(material);
  const prompt = { system, prompt: escapedFor(choice.id, body) };
  const key = answerKey(prompt, choice.id, choice.reviewer?.model);
  return { material, prompt, key, truncated: describeOmitted(material) };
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
  const choice = chooseProvider(options.provider, options.model, surroundingsOf(workspace, roots));
  const asks = choice.reviewer !== undefined || (preview && options.provider !== 'local');
  const items: Plan['items'] = [];
  for (const subject of subjects) {
    if (asks) task.onProgress?.({ message: 'Gathering context', done: items.length, total: subjects.length });
    // With every fact in memory nothing below waits, and a cancel would never be heard.
    await setImmediate();
    task.signal?.throwIfAborted();
    const hasCode = subject.text.trim() !== '';
    items.push({
      subject,
      question: asks && hasCode ? await questionAbout(subject, options, choice, task) : undefined,
    });
  }
  return { choice, items, failures };
}
