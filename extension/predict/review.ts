import path from 'node:path';
import { plural, PROVIDERS, type Calls } from '../../engine';
import { notify, withProgress } from '../shell/commands';
import { openCommand } from '../shell/navigation';
import { workspaceRoots, type Services } from '../shell/services';
import { capitalized, oneLine } from '../shell/text';
import { agreedReviewer } from './consent';
import { currentReviewer, requestFor, type Request } from './reviewer';

/** With an absolute `file`. */
type Verdict = NonNullable<Calls['predict_failures']['reply']['results']>[number];

interface Outcome {
  verdicts: Verdict[];
  failures: { file: string; error: string }[];
}

const SHOW_ALL = { 'Show Predictions': ['faultline.predictions.focus'] as [string] };
const CHOOSE = { 'Choose Provider': ['faultline.chooseProvider'] as [string] };

function reportOne({ file, status, line, reason, viaProvider, truncated, dismissed, findings = [] }: Verdict): void {
  const name = path.basename(file);
  const partly = truncated ? ` Not all of it was reviewed: ${truncated}` : '';
  if (status === 'none') {
    const who = capitalized(PROVIDERS[viaProvider].label);
    const said = viaProvider === 'local' ? 'proved no defect in' : 'predicts no failure in';
    return notify('information', `${who} ${said} ${name}.${partly}`);
  }
  const kind = dismissed ? 'You have dismissed this' : status === 'actionable' ? 'Likely failure' : 'Possible failure';
  const more = findings.length > 0 ? ` And ${findings.length} more.` : '';
  const { command, arguments: args = [] } = openCommand({ file, line: line ?? undefined });
  notify(
    status === 'actionable' && !dismissed ? 'warning' : 'information',
    `${kind} in ${name}${line ? `, line ${line}` : ''}: ${oneLine(reason, 300)}${more}${partly} (By ${PROVIDERS[viaProvider].label}.)`,
    { 'Go to Line': [command, ...args], ...SHOW_ALL },
  );
}

function report({ verdicts, failures }: Outcome, isBatch: boolean): void {
  const [failure] = failures;
  if (!isBatch) {
    if (failure) notify('error', `${path.basename(failure.file)} was not reviewed. ${failure.error}`, CHOOSE);
    else if (verdicts[0]) reportOne(verdicts[0]);
    return;
  }
  const count = (status: Verdict['status']): number => verdicts.filter((verdict) => verdict.status === status).length;
  const summary = `Reviewed ${plural(verdicts.length, 'file')}: ${count('actionable')} likely to fail, ${count('uncertain')} uncertain.`;
  if (!failure) return notify('information', summary, SHOW_ALL);
  const missed = `${plural(failures.length, 'file')} could not be reviewed. ${failure.error}`;
  notify('warning', verdicts.length > 0 ? `${summary} ${missed}` : missed, { ...SHOW_ALL, ...CHOOSE });
}

/** Reviews files with the user's provider, once they agree. `batch` says in a sentence which files these are. */
export async function review(services: Services, requests: Request[], batch?: string): Promise<void> {
  const reviewer = await agreedReviewer(services, await currentReviewer(services), requests, batch);
  if (!reviewer) return;
  const list = services.verdicts;
  const files = requests.flatMap((request) => request.files);
  const subject = batch ? plural(files.length, 'file') : path.basename(files[0] ?? '');
  const outcome: Outcome = { verdicts: [], failures: [] };
  const title = `Reviewing ${subject} with ${reviewer.name}${reviewer.destination ? '' : ' (no model calls)'}`;
  services.log.info(title);
  try {
    await withProgress(title, async ({ signal, onProgress }) => {
      for (const request of requests) {
        const task = { signal, onProgress: batch ? onProgress : undefined };
        const { results = [], failures = [] } = await services.engine.call(
          'predict_failures',
          requestFor(reviewer, request),
          task,
        );
        outcome.failures.push(...failures);
        for (const verdict of results) {
          const file = path.resolve(verdict.root ?? workspaceRoots()[0] ?? '', verdict.file);
          for (const warning of verdict.warnings ?? []) services.log.warn(warning);
          if (verdict.status !== 'unavailable') outcome.verdicts.push({ ...verdict, file });
          else outcome.failures.push({ file, error: verdict.error ?? verdict.reason });
        }
      }
    });
  } finally {
    // A batch that was cancelled has saved the verdicts it paid for.
    for (const { file } of outcome.verdicts) list.failures.delete(file);
    for (const failure of outcome.failures) {
      list.failures.set(failure.file, { ...failure, at: new Date().toISOString() });
      services.log.warn(`${failure.file} was not reviewed. ${failure.error}`);
    }
    await list.refresh();
  }
  report(outcome, batch !== undefined);
}
