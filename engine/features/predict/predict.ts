import pLimit from 'p-limit';
import { InputError } from '../../base/errors';
import { explainTo, type Task } from '../../base/task';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import type { Metrics } from '../../syntax/metrics';
import { unlessEmpty } from '../../toolkit/schemas';
import { logRisks, type FileLogRisk } from '../logs';
import { concludeVerdict, localJudgement, type LogResult, type Outcome } from './file-verdict';
import { ReadableFiles } from './context/sendable';
import { Excerpts } from './lookups/excerpts';
import { Inquiry } from './lookups/inquiry';
import type { Model } from './model/model';
import { planReview, type FileQuestion, type PlanOptions } from './plan';
import { topicOf } from './prompt';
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

const NO_CONCLUSION =
  'The model asked for more look-ups than it may have, and gave no verdict. Ask again, or choose another model.';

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

/** One call, or with `source` also the rounds of look-ups that the model asks for. */
async function withModel(
  question: FileQuestion,
  model: Model,
  source: Excerpts | undefined,
  task: Task,
): Promise<Outcome> {
  const { material, truncated } = question;
  const via = model.provider;
  if (material.slice.sent.size === 0) return { judgement: unavailable(NOTHING_FITS), via };
  const inquiry = new Inquiry(topicOf(material), model, source, task);
  while (inquiry.canContinue) await inquiry.round();
  const { answered, error, unfinished } = inquiry;
  const masked = inquiry.masked || undefined;
  if (!answered || (unfinished && answered.answer.findings.length === 0))
    return { judgement: unavailable(error ?? NO_CONCLUSION), via, masked };
  const { answer, usage } = answered;
  const clean = `The model reported no defect${truncated ? ' in the part that it was sent' : ''}.`;
  const context = { ...material.context, definitions: [...material.context.definitions, ...inquiry.shown] };
  const provisional = `The model wanted more look-ups than it got, so its answer is provisional. ${error ?? ''}`.trim();
  return {
    judgement: judge(checkClaims(answer.findings, { ...material, context }), answer.checked, clean),
    via,
    model: answered.model,
    usage,
    cached: inquiry.cached || undefined,
    truncated,
    masked,
    lookups: unlessEmpty(inquiry.lookups),
    warnings: unfinished ? [...inquiry.warnings, provisional] : inquiry.warnings,
  };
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
  const sources = new Map<Snapshot, Excerpts>();
  for (const { snapshot } of options.investigate && model.available ? subjects : [])
    if (!sources.has(snapshot))
      sources.set(snapshot, new Excerpts(await ReadableFiles.of(workspace, snapshot, task), task));

  let done = 0;
  const report = (): void => {
    model.progress = { message: `Reviewing with ${model.provider}`, done, total: items.length };
    task.onProgress?.(model.progress);
  };
  const review = async ({ subject, question }: (typeof items)[number]): Promise<DetailedVerdict> => {
    task.signal?.throwIfAborted();
    const outcome = question
      ? await withModel(question, model, sources.get(subject.snapshot), task)
      : withoutModel(subject, model);
    const log = logOf(subject);
    const { root } = subject.snapshot;
    const verdict = {
      ...concludeVerdict(subject, outcome, log, options.verbose),
      root: root === workspace.roots[0] ? undefined : root,
    };
    done++;
    report();
    task.onProgress?.({ ...model.progress, part: verdict });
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
