import pLimit from 'p-limit';
import { InputError } from '../../base/errors';
import { explainTo, type Task } from '../../base/task';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import type { Metrics } from '../../syntax/metrics';
import { logRisks, type FileLogRisk } from '../logs';
import { concludeVerdict, localJudgement, type LogResult, type Outcome } from './file-verdict';
import type { Model } from './model/model';
import { planReview, type FileQuestion, type PlanOptions } from './plan';
import type { Usage } from './providers/provider';
import { checkClaims } from './quote-check';
import type { Failure, Subject } from './subjects';
import { judge, unavailable, type Verdict } from './verdict';

export interface PredictOptions extends PlanOptions {
  concurrency: number;
  logFile?: string;
  verbose: boolean;
}

export interface DetailedVerdict extends Verdict {
  metrics?: Metrics;
  logs?: FileLogRisk['anomalies'];
  usage?: Usage;
  context?: { definitions: string[]; callSites: string[]; leads: number; omittedDefinitions: number };
}

const NOTHING_FITS =
  'The file is too long to review: not one of its lines fits in what may be sent. Give the source that it was built from.';

/** Reads the log once for each project. */
async function logResults(
  workspace: Workspace,
  subjects: readonly Subject[],
  logFile: string | undefined,
  task: Task,
): Promise<(subject: Subject) => LogResult> {
  if (logFile === undefined) return () => ({});
  const bySnapshot = new Map<Snapshot, (file: string) => LogResult>();
  for (const snapshot of new Set(subjects.map((subject) => subject.snapshot))) {
    try {
      bySnapshot.set(snapshot, await logRisks(snapshot, workspace.resolve(logFile), task));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      bySnapshot.set(snapshot, () => ({ logError: explainTo(task, error.problem) }));
    }
  }
  return ({ snapshot, file }) => bySnapshot.get(snapshot)?.(file.path) ?? {};
}

/** A firm local finding stands in for a model only when no provider was named. */
function withoutModel(subject: Subject, { provider: id, obstacle }: Model): Outcome {
  if (subject.text.trim() === '') return { judgement: judge([], [], 'The file is empty.'), via: 'local' };
  const judgement = localJudgement(subject);
  if (obstacle === undefined) return { judgement, via: 'local' };
  if (id === 'local' && judgement.actionable) return { judgement, via: 'local', warnings: [obstacle] };
  return { judgement: unavailable(obstacle), via: id };
}

async function withModel(question: FileQuestion, model: Model): Promise<Outcome> {
  const { material, truncated } = question;
  const masked = question.masked || undefined;
  const via = model.provider;
  const result = material.slice.sent.size === 0 ? { error: NOTHING_FITS } : await model.ask(question);
  if (result.error !== undefined) return { judgement: unavailable(result.error), via, masked };
  const { answer, ...provenance } = result;
  const clean = `The model reported no defect${truncated ? ' in the part that it was sent' : ''}.`;
  const judgement = judge(checkClaims(answer.findings, material), answer.checked, clean);
  return { ...provenance, judgement, via, truncated, masked };
}

/** Reviews each file once. Answers are saved as they come, so a cancelled batch keeps what it paid for. */
export async function predict(
  workspace: Workspace,
  options: PredictOptions,
  task: Task,
): Promise<{ results: DetailedVerdict[]; failures: Failure[] }> {
  const { model, items, failures } = await planReview(workspace, options, task);
  const subjects = items.map(({ subject }) => subject);
  const logOf = await logResults(workspace, subjects, options.logFile, task);

  let done = 0;
  const report = (): void => {
    model.progress = { message: `Reviewing with ${model.provider}`, done, total: items.length };
    task.onProgress?.(model.progress);
  };
  const review = async ({ subject, question }: (typeof items)[number]): Promise<DetailedVerdict> => {
    task.signal?.throwIfAborted();
    const outcome = question ? await withModel(question, model) : withoutModel(subject, model);
    const log = logOf(subject);
    const { root } = subject.snapshot;
    const verdict = {
      ...concludeVerdict(subject, outcome, log, options.verbose),
      root: root === workspace.roots[0] ? undefined : root,
    };
    done++;
    report();
    if (!options.verbose) return verdict;
    const shown = question?.material.context;
    const context = shown && {
      definitions: shown.definitions.map(({ file, name }) => `${name} in ${file}`),
      callSites: shown.callSites.map(({ file, name }) => `${name} from ${file}`),
      leads: shown.leads.length,
      omittedDefinitions: shown.omitted,
    };
    return { ...verdict, metrics: subject.file.summary?.metrics, logs: log.anomalies, usage: outcome.usage, context };
  };

  report();
  const limit = pLimit(options.concurrency);
  const reviews = items.map((item) => limit(review, item));
  // A cancelled call returns only once every process of it has ended.
  await Promise.allSettled(reviews);
  return { results: await Promise.all(reviews), failures };
}
