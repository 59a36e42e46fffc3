import pLimit from 'p-limit';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { unlessEmpty } from '../../toolkit/schemas';
import { Inquiry, MAX_ROUNDS } from '../predict';
import type { Answer } from './answer';
import type { NotReviewed } from './diffs';
import { checkQuotes, mergeFindings, type CheckedClaim } from './findings';
import type { Plan, ReviewOptions } from './plan';
import { topicOf } from './prompt';
import type { Review } from './reply';

const CALLS_AT_ONCE = 3;
const MAX_LISTED_FILES = 200;

/** What came of asking, or of not asking. */
interface Outcome {
  claims: CheckedClaim[];
  reviewed: string[];
  notReviewed: NotReviewed[];
  inquiries: Inquiry<Answer>[];
  error?: string;
}

/**
 * Every part is read once before any gets a second round, and then the riskiest go first. A saved round counts against
 * `maxCalls` like a paid one, so that asking again repeats the same rounds and costs nothing.
 */
async function runRounds(inquiries: Inquiry<Answer>[], maxCalls: number, plan: Plan, task: Task): Promise<void> {
  let left = maxCalls;
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const due = inquiries.filter(({ canContinue }) => canContinue).slice(0, left);
    left -= due.length;
    let done = 0;
    const report = (): void => {
      const message = round === 1 ? `Reviewing with ${plan.model.provider}` : `Checking findings, round ${round}`;
      task.onProgress?.((plan.model.progress = { message, done, total: due.length }));
    };
    if (due.length > 0) report();
    const limit = pLimit(CALLS_AT_ONCE);
    const rounds = due.map((inquiry) =>
      limit(async () => {
        task.signal?.throwIfAborted();
        await inquiry.round(left === 0);
        done++;
        report();
      }),
    );
    // A cancelled review returns only once every process of it has ended.
    await Promise.allSettled(rounds);
    await Promise.all(rounds);
  }
}

async function withModel(plan: Plan, maxCalls: number, task: Task): Promise<Outcome> {
  const asked = plan.parts.map((part) => ({
    part,
    inquiry: new Inquiry(topicOf(part), plan.model, plan.source, task),
  }));
  const inquiries = asked.map(({ inquiry }) => inquiry);
  await runRounds(inquiries, maxCalls, plan, task);
  const outcome: Outcome = { claims: [], reviewed: [], notReviewed: [], inquiries };
  for (const { part, inquiry } of asked) {
    const files = part.diffs.map(({ file }) => file);
    outcome.error ??= inquiry.error;
    if (!inquiry.answered) outcome.notReviewed.push(...files.map((file) => ({ file, reason: 'got no usable answer' })));
    else {
      outcome.reviewed.push(...files);
      outcome.claims.push(...checkQuotes(inquiry.answered.answer, part, inquiry.shown, plan));
    }
  }
  return outcome;
}

function withoutModel({ diffs, checked, model }: Plan): Outcome {
  const reviewed = checked.filter((file) => diffs.has(file));
  const others = [...diffs.keys()].filter((file) => !reviewed.includes(file));
  const notReviewed = others.map((file) => ({
    file,
    reason: 'cannot be read by the detectors, and no model was asked',
  }));
  return { claims: [], reviewed, notReviewed, inquiries: [], error: model.obstacle };
}

/** Asks the model about each part of a plan, and joins its findings with the detectors'. */
export async function review(plan: Plan, { base, maxCalls }: ReviewOptions, task: Task): Promise<Review> {
  const { model } = plan;
  const { claims, inquiries, ...outcome } = model.available
    ? await withModel(plan, maxCalls, task)
    : withoutModel(plan);
  const findings = mergeFindings(
    plan.detected,
    claims.filter(({ introduced }) => introduced),
    plan,
  );
  const notReviewed = [...outcome.notReviewed, ...plan.notReviewed].sort(
    (a, b) => Number(a.byDesign ?? 0) - Number(b.byDesign ?? 0),
  );
  const reviewed = [...new Set(outcome.reviewed)].filter((file) => !notReviewed.some((row) => row.file === file));
  const unfinished = inquiries.filter((inquiry) => inquiry.unfinished).length;
  const readNothing = outcome.reviewed.length === 0;
  const error =
    plan.nothing ??
    outcome.error ??
    (readNothing ? `No changed file could be reviewed: ${notReviewed[0]?.file} ${notReviewed[0]?.reason}.` : undefined);

  const isWhole = unfinished === 0 && notReviewed.every(({ byDesign }) => byDesign);
  const statusOf = (): Review['status'] => {
    if (findings.some(({ actionable }) => actionable)) return 'actionable';
    if (readNothing || model.obstacle !== undefined) return 'unavailable';
    return !isWhole ? 'partial' : findings.length > 0 ? 'uncertain' : 'none';
  };
  const warnings = [...plan.warnings, ...inquiries.flatMap((inquiry) => inquiry.warnings)];
  if (unfinished > 0)
    warnings.push(
      `In ${plural(unfinished, 'part')} of the change the model wanted more look-ups than it got, so its answer is provisional.`,
    );
  const unlisted = Math.max(0, notReviewed.length - MAX_LISTED_FILES);
  if (unlisted > 0) warnings.push(`${plural(unlisted, 'more file')} not reviewed and not listed.`);
  return {
    status: statusOf(),
    base,
    directory: plan.snapshot.root,
    calls: model.calls,
    viaProvider: model.available ? model.provider : 'local',
    model: inquiries.find(({ answered }) => answered)?.answered?.model,
    cached: (inquiries.length > 0 && inquiries.every(({ cached }) => cached)) || undefined,
    error,
    findings,
    preexisting: mergeFindings(
      plan.preexisting,
      claims.filter(({ introduced }) => !introduced),
      plan,
    ),
    reviewed,
    notReviewed: notReviewed.slice(0, MAX_LISTED_FILES).map(({ file, reason }) => ({ file, reason })),
    lookups: inquiries.flatMap(({ lookups }) => lookups),
    maskedSecrets: inquiries.reduce((sum, { masked }) => sum + masked, 0) || undefined,
    warnings: unlessEmpty([...new Set(warnings)]),
  };
}
