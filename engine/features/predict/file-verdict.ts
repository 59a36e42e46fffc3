import { realPath } from '../../base/paths';
import { messageOf } from '../../base/errors';
import { Cuts } from '../../toolkit/fit';
import { grade, withIds } from '../findings';
import type { FileLogRisk } from '../logs';
import { fileRisk, rounded, describeSyntaxError } from '../ranking';
import { isChanged } from './change';
import type { ProviderId } from './providers';
import type { Usage } from './providers/provider';
import type { Prediction } from './quote-check';
import { anchorOf } from './saved/anchor';
import { findingId, isDismissed } from './saved/dismissals';
import { saveLatest } from './saved/latest';
import { MAX_MARK_LENGTH } from './saved/list';
import type { Subject } from './subjects';
import { asPrediction, combinedScore, judge, unavailable, type Judgement, type Verdict } from './verdict';

/** What came of one file, and who said so. */
export interface Outcome {
  judgement: Judgement;
  via: ProviderId;
  model?: string;
  usage?: Usage;
  cached?: true;
  truncated?: string;
  lookups?: string[];
  masked?: number;
  warnings?: string[];
}

export interface LogResult extends Partial<FileLogRisk> {
  logError?: string;
}

const MAX_LOCAL_FINDINGS = 20;

/** The detectors' verdict. Where they could not read the file, their silence is no verdict. */
export function localJudgement({ file, findings, change }: Subject): Judgement {
  const firm = findings.filter(({ actionable }) => actionable).slice(0, MAX_LOCAL_FINDINGS);
  const problem = file.problemWith('claims');
  const error = file.summary?.error;
  if (firm.length === 0 && problem) return unavailable(`${file.path} ${problem}. Read it yourself, or ask a model.`);
  if (firm.length === 0 && error) return unavailable(`${describeSyntaxError(error)} Fix it and ask again.`);
  const predictions = firm.map((finding) => ({
    ...asPrediction(finding),
    introduced: change && isChanged(change, finding.line),
  }));
  return judge(predictions, [], 'The local detectors found nothing. No model was asked.');
}

/** Gives a model's findings their ids and tiers. The detectors' come with theirs. */
function identified(judgement: Judgement, { file, text }: Subject): Judgement {
  if (judgement.id !== undefined || judgement.score === 0) return judgement;
  const all = [judgement, ...(judgement.findings ?? [])];
  const ids = withIds(
    file.path,
    all.map(({ line, pattern }) => ({ line: line ?? 0, pattern })),
    text,
  );
  const [first, ...others] = all.map((one, at) => ({ ...one, id: ids[at]?.id, tier: grade(one.score).tier }));
  return { ...judgement, ...first, findings: judgement.findings && others };
}

/** Marks what the user has dismissed, and saves the verdict for the editor's list. */
function record(verdict: Verdict, { snapshot, absolute, text, lines, file }: Subject): void {
  const place = { realFile: realPath(absolute), lines, functions: file.facts('functions') ?? [] };
  const marks = [verdict, ...(verdict.findings ?? [])].map((finding: Prediction) => {
    const id = findingId(finding, place);
    if (finding.pattern !== 'none' && isDismissed(id)) finding.dismissed = true;
    return { id, text: (lines[(finding.line ?? 0) - 1] ?? '').trim().slice(0, MAX_MARK_LENGTH) };
  });
  try {
    saveLatest({ ...anchorOf(snapshot, file, text), marks, verdict });
  } catch (error) {
    verdict.warnings = [...(verdict.warnings ?? []), `The editor will not list this verdict: ${messageOf(error)}.`];
  }
}

/** Puts an outcome together with what is known locally. An `unavailable` verdict is never saved. */
export function concludeVerdict(subject: Subject, outcome: Outcome, log: LogResult, withLeads: boolean): Verdict {
  const { file, snapshot, findings, problems } = subject;
  const { summary } = file;
  const staticRisk = summary && !summary.error ? fileRisk(summary.metrics).riskScore : 0;
  const local = findings.filter(({ actionable }) => withLeads || actionable);
  const cuts = new Cuts();
  const warnings = [...snapshot.warnings, ...problems, ...(outcome.warnings ?? []), ...(log.warnings ?? [])];
  const verdict: Verdict = {
    file: file.path,
    ...identified(outcome.judgement, subject),
    localFindings: cuts.keep('localFindings', local, withLeads ? Infinity : MAX_LOCAL_FINDINGS),
    omittedLocalFindings: cuts.omitted?.localFindings,
    combinedScore: combinedScore(outcome.judgement.score, staticRisk, log.logRisk),
    staticRisk: rounded(staticRisk),
    logRisk: log.logRisk === undefined ? undefined : rounded(log.logRisk),
    viaProvider: outcome.via,
    model: outcome.model,
    cached: outcome.cached,
    truncated: outcome.truncated,
    lookups: outcome.lookups,
    masked: outcome.masked,
    parseError: summary?.error && describeSyntaxError(summary.error),
    logError: log.logError,
    warnings: warnings.length > 0 ? [...new Set(warnings)] : undefined,
  };
  if (verdict.status !== 'unavailable') record(verdict, subject);
  return verdict;
}
