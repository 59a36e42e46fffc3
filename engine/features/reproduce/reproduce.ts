import path from 'node:path';
import { badArgument, messageOf } from '../../base/errors';
import { realPath } from '../../base/paths';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { lastingDigest, Model, type ModelOptions } from '../predict';
import { applyEdits } from './edits';
import { inquire, withoutRun } from './model/loop';
import { gatherMaterial, type Material } from './model/material';
import { scriptQuestion } from './model/script-prompt';
import { isConfirmed, type Edit, type Result } from './result';
import { Sandbox } from './sandbox/sandbox';
import { savedReproduction, saveReproduction, type Reproduction } from './saved';
import { findingAt, subjectAt } from './subject';
import { Trial, type Subject } from './trial';

export interface Request extends Omit<ModelOptions, 'roots'> {
  file: string;
  line: number;
  claim?: string;
  /** The finding's, where the caller knows it. */
  id?: string;
  script?: string;
  edits?: Edit[];
  /** False sends nothing from other files. */
  sendContext?: boolean;
}

interface Plan {
  subject: Subject;
  claim: string;
  id?: string;
}

async function planFor(request: Request, workspace: Workspace, task: Task): Promise<Plan> {
  const subject = subjectAt(workspace, request.file, request.line);
  if (request.script === undefined && request.edits)
    throw badArgument('edits', 'Edits are checked by a script, and none is given.', { give: 'script too' });
  const finding = await findingAt(workspace, subject, request.claim, task);
  const claim = request.claim ?? finding?.reason;
  if (claim === undefined && request.script === undefined)
    throw badArgument('claim', `There is no finding on line ${subject.line} of ${subject.file}.`, {
      give: 'a claim that says how it fails',
    });
  return { subject, claim: claim ?? '', id: request.id ?? finding?.id };
}

async function modelFor(
  request: Request,
  { subject }: Plan,
  workspace: Workspace,
  task: Task,
): Promise<{ model: Model; material(): Promise<Material> }> {
  const { provider, model: name, refresh, sendContext = true } = request;
  const model = await Model.choose(workspace, { provider, model: name, refresh, roots: [subject.snapshot.root] }, task);
  return { model, material: () => gatherMaterial(subject, model.inputLimit, sendContext && model.sendsContext, task) };
}

/** What the first call would send. Sends nothing. */
export async function firstPrompt(
  request: Request,
  workspace: Workspace,
  task: Task,
): Promise<{ text: string; masked: number }> {
  const plan = await planFor(request, workspace, task);
  const { model, material } = await modelFor(request, plan, workspace, task);
  const { text, masked } = await model.prepare(scriptQuestion(await material(), plan.claim, []));
  return { text, masked };
}

/** Gives the result with its record, which is saved if a script ran. */
export async function reproduce(request: Request, workspace: Workspace, task: Task): Promise<Reproduction> {
  const plan = await planFor(request, workspace, task);
  const { subject, claim, id } = plan;
  const { snapshot, line, text } = subject;
  const key = { file: realPath(path.join(snapshot.root, subject.file)), line, claim };
  const sandbox = new Sandbox(snapshot, task);
  const trial = new Trial(subject, sandbox, task);

  const byModel = async (): Promise<Pick<Reproduction, 'author' | 'result' | 'edits'>> => {
    const { model, material } = await modelFor(request, plan, workspace, task);
    if (model.available)
      return {
        author: 'model',
        ...(await inquire({ subject, claim, model, trial, material: await material() }, task)),
      };
    const reason = `No model can write the script. ${model.obstacle ?? 'The provider "local" asks none.'}`;
    return { author: 'model', result: withoutRun('unavailable', reason), edits: [] };
  };

  const byScript = async (script: string, edits: Edit[]): ReturnType<typeof byModel> => {
    const outcome = await trial.run(script, applyEdits(snapshot, edits));
    // What a model said of this very script and text still holds while the script fails in the same way.
    const saved = savedReproduction({ ...key, author: 'model' });
    const isRerun = saved?.result.script === script && saved.sources[subject.file] === lastingDigest(text);
    const { failsWhen, reachable } =
      isRerun && saved.result.error?.message === outcome.error?.message ? saved.result : ({} as Partial<Result>);
    const result = {
      ...outcome,
      confirmed: isConfirmed({ ...outcome, reachable }),
      failsWhen,
      script,
      calls: 0,
      reachable,
    };
    return {
      author: isRerun && JSON.stringify(saved.edits) === JSON.stringify(edits) ? 'model' : 'caller',
      result,
      edits,
    };
  };

  const running = request.script === undefined ? byModel() : byScript(request.script, request.edits ?? []);
  const made = await running.finally(() => sandbox.dispose());
  const texts = [{ file: subject.file, before: text }, ...applyEdits(snapshot, made.edits)];
  const sources = Object.fromEntries(texts.map(({ file, before }) => [file, lastingDigest(before)]));
  const record = { savedAt: new Date().toISOString(), ...key, id, sources, ...made };
  try {
    if (made.result.script !== '') saveReproduction(record);
  } catch (error) {
    made.result.warnings = [...(made.result.warnings ?? []), `The result could not be saved: ${messageOf(error)}.`];
  }
  return record;
}
