import path from 'node:path';
import { z } from 'zod';
import { InputError } from '../../base/errors';
import { digest } from '../../base/storage';
import type { Task } from '../../base/task';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { warningsField, unlessEmpty } from '../../toolkit/schemas';
import { grade, withIds } from '../findings';
import { failureOf, type Failure, type FailureChoice } from '../logs';
import { maskSecrets, Model, PROVIDER_IDS, quoteFinder, STATUSES, UNVERIFIED, type ModelOptions } from '../predict';
import { reviewFindingSchema } from '../review';
import { reportFindings } from '../triage';
import { questionAbout, type Answer, type FailureQuestion } from './prompt';

export const explanationSchema = z.object({
  status: z.enum(STATUSES),
  /** The line of the log, and the text, of the event that was explained. */
  line: z.number(),
  text: z.string(),
  summary: z.string().optional(),
  findings: z.array(reviewFindingSchema.omit({ origin: true, detector: true, alsoAt: true })),
  viaProvider: z.enum(PROVIDER_IDS),
  cached: z.literal(true).optional(),
  masked: z.number().optional(),
  error: z.string().optional(),
  warnings: warningsField,
});

export type Explanation = z.output<typeof explanationSchema>;
export type ExplainInput = FailureChoice & ModelOptions;

interface Plan {
  failure: Failure;
  snapshot: Snapshot;
  model: Model;
  question: FailureQuestion;
}

async function plan(input: ExplainInput, workspace: Workspace, task: Task): Promise<Plan> {
  const failure = await failureOf(input, workspace, task);
  const snapshot = workspace.snapshot(failure.root);
  const model = await Model.choose(workspace, { ...input, roots: [failure.root] }, task);
  const question = await questionAbout(failure, snapshot, model, task);
  if (question.files.length === 0)
    throw new InputError(
      `None of the code of this failure may be sent, or fits the model: ${question.withheld.join(', ')}.`,
    );
  return { failure, snapshot, model, question };
}

/** Each claim stands where its quote does. One whose quote is in no file stays below the gate, at the failure's own frame. */
function placed({ findings }: Answer, { failure, snapshot, question }: Plan): Explanation['findings'] {
  const finders = question.files.map(({ file, lines, shown }) => ({
    file,
    find: quoteFinder([...shown].sort((a, b) => a - b).map((line) => ({ line, text: lines[line - 1] ?? '' }))),
  }));
  const claims = findings.flatMap(({ file: named, line: cited, quote, pattern, score, reason }) => {
    const [found] = finders
      .toSorted((a, b) => Number(b.file === named) - Number(a.file === named))
      .map(({ file, find }) => ({ file, line: find(quote, Math.round(cited ?? 0)) ?? 0 }))
      .filter(({ line }) => line > 0);
    const place = found ?? failure.frames[0];
    if (!place) return [];
    const graded = grade(found ? score : Math.min(score, UNVERIFIED.score));
    return [
      {
        file: place.file,
        line: place.line,
        pattern,
        ...graded,
        reason: found ? reason : `${reason} (${UNVERIFIED.reason})`,
      },
    ];
  });
  return [...new Set(claims.map(({ file }) => file))]
    .flatMap((file) => {
      const indexed = snapshot.files.get(file);
      return withIds(
        file,
        claims.filter((claim) => claim.file === file),
        indexed && snapshot.text(indexed).text,
      );
    })
    .sort((a, b) => b.score - a.score);
}

/** Exactly what `explainFailure` would send. Nothing is sent. */
export async function previewExplanation(
  input: ExplainInput,
  workspace: Workspace,
  task: Task,
): Promise<{ text: string; masked: number; saved: boolean; files: string[] }> {
  const { model, question } = await plan(input, workspace, task);
  const { text, masked, files } = question;
  return { text, masked, saved: model.saved(question) !== undefined, files: files.map(({ file }) => file) };
}

/** Asks a model, in one call, what caused one event of a log, and saves its findings for the editor's list. */
export async function explainFailure(
  input: ExplainInput,
  workspace: Workspace,
  task: Task,
): Promise<Explanation & { root: string }> {
  const planned = await plan(input, workspace, task);
  const { failure, model, question } = planned;
  const { root, line, message: text } = failure;
  const common = { root, line, text, viaProvider: model.provider, masked: question.masked || undefined };
  const reply = await model.ask(question);
  if (reply.error !== undefined) return { ...common, status: 'unavailable', findings: [], error: reply.error };

  const findings = placed(reply.answer, planned);
  const logged = await maskSecrets(text);
  const evidence = failure.frames.slice(0, 5).map((frame, i) => ({
    file: path.resolve(root, frame.file),
    line: frame.line,
    note: i === 0 ? `The log has: ${logged}` : 'The failure passed through here',
  }));
  await reportFindings(
    {
      origin: `log:${digest(root, failure.template)}`,
      findings: findings.map(({ actionable: _, ...finding }) => ({
        ...finding,
        file: path.resolve(root, finding.file),
        by: `${reply.model ?? model.provider}, explaining a logged failure`,
        evidence,
      })),
    },
    workspace,
    task,
  );
  const unsent =
    question.withheld.length > 0 ? [`The code of these frames was not sent: ${question.withheld.join(', ')}.`] : [];
  const status = findings.some(({ actionable }) => actionable)
    ? 'actionable'
    : findings.length > 0
      ? 'uncertain'
      : 'none';
  const warnings = unlessEmpty([...(reply.warnings ?? []), ...unsent]);
  return { ...common, status, summary: reply.answer.summary, findings, cached: reply.cached, warnings };
}
