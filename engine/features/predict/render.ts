import { plural } from '../../base/plural';
import { color, plain, sections, warningLines } from '../../toolkit/terminal';
import { renderFinding } from '../findings';
import type { VerdictReply } from './predict-failures';
import type { Prediction } from './quote-check';
import type { FailureRow } from './subjects';

function renderPrediction(file: string, prediction: Prediction): string {
  const { line, pattern, score, actionable, reason, introduced, dismissed } = prediction;
  const status = actionable ? color.red('actionable') : color.yellow('uncertain');
  const notes = [introduced && 'in changed code', dismissed && 'dismissed'].filter(Boolean).join(', ');
  const place = color.bold(plain(line === null ? file : `${file}:${line}`));
  return `${place}  ${status}  ${pattern} ${score.toFixed(2)}${notes && `  (${notes})`}\n  ${plain(reason)}`;
}

/** With a base, what the change did not touch stands apart. */
function renderPredictions(file: string, all: Prediction[]): string[] {
  const rows = (outside: boolean): string[] =>
    all.filter(({ introduced }) => (introduced === false) === outside).map((one) => renderPrediction(file, one));
  return rows(true).length === 0 ? rows(false) : [...rows(false), color.dim('Outside the change:'), ...rows(true)];
}

function provenance(verdict: VerdictReply): string {
  const { viaProvider, model, cached, checked, logRisk, combinedScore, usage, masked } = verdict;
  const facts = [
    `By ${viaProvider === 'local' ? 'the local detectors' : viaProvider}${model ? ` (${model})` : ''}`,
    cached && 'Saved from an earlier call',
    masked && `${plural(masked, 'secret')} masked`,
    checked.length > 0 && `Checked: ${checked.join(', ')}`,
    logRisk !== undefined && `Log risk ${logRisk.toFixed(2)}, combined score ${combinedScore.toFixed(2)}`,
    usage?.inputTokens !== undefined && `${plural(usage.inputTokens, 'token')} in, ${usage.outputTokens} out`,
  ];
  return color.dim(plain(`  ${facts.filter(Boolean).join('. ')}.`));
}

function renderVerdict(verdict: VerdictReply): string {
  const { file, status, reason, error = '', findings = [], localFindings, omittedLocalFindings } = verdict;
  const name = color.bold(plain(file));
  const heads = {
    unavailable: () => [`${name}  ${color.yellow('unavailable')}  not reviewed`, `  ${plain(error)}`],
    none: () => [`${name}  ${color.green('none')}`, `  ${plain(reason)}`, provenance(verdict)],
    found: () => [...renderPredictions(file, [verdict, ...findings]), provenance(verdict)],
  };
  const repeated = verdict.viaProvider === 'local' && status === 'actionable';
  const warnings = [verdict.truncated, verdict.logError].flatMap((warning) => warning ?? []);
  return [
    ...heads[status === 'unavailable' || status === 'none' ? status : 'found'](),
    ...localFindings.filter(({ actionable }) => !(repeated && actionable)).map((local) => renderFinding(file, local)),
    omittedLocalFindings && `${plural(omittedLocalFindings, 'more local finding')} not shown; --verbose lists all.`,
    warningLines(warnings),
  ]
    .filter(Boolean)
    .join('\n');
}

function renderFailures(failures: readonly FailureRow[]): string | false {
  const rows = failures.map(({ file, error }) => plain(`  ${file}: ${error}`));
  return rows.length > 0 && [color.yellow('Not reviewed:'), ...rows].join('\n');
}

export function renderVerdicts(results: readonly VerdictReply[], failures: readonly FailureRow[]): string {
  const counts = ['actionable', 'uncertain', 'none', 'unavailable']
    .map((status) => ({ status, count: results.filter((verdict) => verdict.status === status).length }))
    .concat({ status: 'failed', count: failures.length })
    .flatMap(({ status, count }) => (count > 0 ? [`${count} ${status}`] : []));
  const total = results.length + failures.length;
  return sections(
    ...results.map(renderVerdict),
    renderFailures(failures),
    warningLines([...new Set(results.flatMap(({ warnings = [] }) => warnings))]),
    total > 1 && `${plural(total, 'file')}: ${counts.join(', ')}.`,
  );
}
