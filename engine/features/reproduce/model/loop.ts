import { InputError } from '../../../base/errors';
import type { Task } from '../../../base/task';
import { unlessEmpty } from '../../../toolkit/schemas';
import type { Model } from '../../predict';
import { applyEdits, type EditedFile } from '../edits';
import { isConfirmed, type Edit, type Result } from '../result';
import type { Subject, Trial } from '../trial';
import type { Material } from './material';
import { checkQuotes, reachabilityQuestion } from './reachability';
import { scriptQuestion, type Attempt, type Draft } from './script-prompt';

const MAX_REPAIRS = 2;

/** The script, its repairs, and the question of reachability. */
export const MAX_CALLS = MAX_REPAIRS + 2;

export interface Inquiry {
  subject: Subject;
  claim: string;
  material: Material;
  model: Model;
  trial: Trial;
}

const RANKS = { unavailable: 0, inconclusive: 0, not_reproduced: 1, reproduced: 2 };

const rank = ({ outcome }: Attempt): number => RANKS[outcome.status] + Number(outcome.fix?.verified === true);

export const withoutRun = (status: Result['status'], reason: string, calls = 0): Result => ({
  status,
  reason,
  confirmed: false,
  script: '',
  stubs: [],
  calls,
});

async function attempt({ subject, trial }: Inquiry, draft: Draft): Promise<Attempt> {
  let edited: EditedFile[] = [];
  let editProblem: string | undefined;
  try {
    edited = applyEdits(subject.snapshot, draft.edits ?? []);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    editProblem = error.problem.cause;
  }
  return { draft, editProblem, outcome: await trial.run(draft.script, edited) };
}

/** Has the model write a script and a fix, and repair them after seeing what they did. The best attempt stands. */
export async function inquire(inquiry: Inquiry, task: Task): Promise<{ result: Result; edits: Edit[] }> {
  const { model, material, claim } = inquiry;
  const say = (message: string): void => task.onProgress?.((model.progress = { message }));
  const attempts: Attempt[] = [];
  const warnings: string[] = [];
  while (attempts.length <= MAX_REPAIRS && !attempts.at(-1)?.outcome.fix?.verified) {
    say(attempts.length === 0 ? 'Writing a script' : 'Repairing the script');
    const asked = await model.ask(scriptQuestion(material, claim, attempts));
    if (asked.answer?.script.trim()) {
      warnings.push(...(asked.warnings ?? []));
      attempts.push(await attempt(inquiry, asked.answer));
      continue;
    }
    const reason =
      asked.error ?? `The model declined: ${asked.answer?.declined?.slice(0, 1000) || 'it gave no reason.'}`;
    if (attempts.length === 0)
      return { result: withoutRun(asked.answer ? 'inconclusive' : 'unavailable', reason, model.calls), edits: [] };
    warnings.push(`The last attempt was not repaired. ${reason}`);
    break;
  }

  const best = attempts.reduce((kept, next) => (rank(next) >= rank(kept) ? next : kept));
  const { draft, outcome, editProblem } = best;
  let reachable: Result['reachable'];
  if (outcome.status === 'reproduced') {
    say('Asking whether the input can arrive');
    const asked = await model.ask(reachabilityQuestion(material, claim, best));
    reachable = asked.answer
      ? checkQuotes(asked.answer, material)
      : { answer: 'unknown', reason: asked.error, evidence: [] };
  }
  if (editProblem !== undefined) warnings.push(`The model's fix does not apply. ${editProblem}`);
  const failsWhen =
    outcome.status === 'reproduced' ? draft.failsWhen?.replace(/^\s*fails when\s*/i, '').slice(0, 500) : undefined;
  const result: Result = {
    ...outcome,
    confirmed: isConfirmed({ ...outcome, reachable }),
    failsWhen: failsWhen || undefined,
    script: draft.script,
    calls: model.calls,
    reachable,
    warnings: unlessEmpty([...new Set(warnings)]),
  };
  return { result, edits: outcome.fix ? (draft.edits ?? []) : [] };
}
