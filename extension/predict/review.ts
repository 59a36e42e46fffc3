import path from 'node:path';
import { plural, type Progress } from '../../engine';
import { isCancellation, withProgress } from '../shell/commands';
import type { Reviewer, Sending } from '../shell/sending';
import { workspaceRoots, type Services } from '../shell/services';
import { setting } from '../shell/settings';
import { previewOf } from './prompts';
import { report, type Outcome, type Verdict } from './report';
import { requestFor, type Request } from './reviewer';

async function run(services: Services, chosen: Reviewer, requests: Request[], isBatch: boolean): Promise<void> {
  const { engine, findings: list, log } = services;
  // Having no model is no error: the detectors review, and the report offers one.
  const reviewer: Reviewer = { ...chosen, options: chosen.options.provider ? chosen.options : { provider: 'local' } };
  const files = requests.flatMap((request) => request.files);
  const subject = isBatch ? plural(files.length, 'file') : path.basename(files[0] ?? '');
  const title = `Reviewing ${subject} with ${reviewer.name}${reviewer.destination ? '' : ' (no model calls)'}`;
  const verdicts = new Map<string, Verdict>();
  const outcome: Outcome = { verdicts: [], failures: [], cancelled: false };
  const take = (verdict: Verdict): void => {
    const file = path.resolve(verdict.root ?? workspaceRoots()[0] ?? '', verdict.file);
    verdicts.set(file, { ...verdict, file });
  };
  log.info(title);
  try {
    await withProgress(title, async ({ signal, onProgress }) => {
      // A batch that is cancelled has paid for the verdicts that came before.
      const onStep = (progress: Progress): void => {
        if (progress.part) take(progress.part as Verdict);
        if (isBatch) onProgress?.(progress);
      };
      const task = { signal, onProgress: onStep };
      for (const request of requests) {
        const { results = [], failures = [] } = await engine.call(
          'predict_failures',
          requestFor(reviewer, request),
          task,
        );
        results.forEach(take);
        outcome.failures.push(...failures);
      }
    });
  } catch (error) {
    if (!isCancellation(error)) throw error;
    outcome.cancelled = true;
  }
  for (const verdict of verdicts.values()) {
    const { file, status, error, reason, warnings = [] } = verdict;
    for (const warning of warnings) log.warn(warning);
    if (status === 'unavailable') outcome.failures.push({ file, error: error ?? reason });
    else outcome.verdicts.push(verdict);
    list.failures.delete(file);
  }
  for (const failure of outcome.failures) {
    list.failures.set(failure.file, failure);
    log.warn(`${failure.file} was not reviewed. ${failure.error}`);
  }
  await Promise.all([list.refresh(), list.checkFiles(outcome.verdicts.map(({ file }) => file))]);
  report(services, reviewer, outcome, isBatch ? files.length : undefined);
}

/** A review of files by the user's provider. `batch` says in a sentence which files these are. */
export function review(services: Services, requests: Request[], batch?: string): Sending {
  const files = requests.flatMap((request) => request.files);
  const name = path.basename(files[0] ?? '');
  const context = setting('predict.sendContext') ? ', with related definitions and callers from the project,' : '';
  return {
    key: files.join('\n'),
    action: `Review ${batch ? plural(files.length, 'file') : name}`,
    what: `${batch ? `${batch} Each` : name}${context}`,
    preview: (reviewer) => previewOf(services, reviewer, requests),
    run: (reviewer) => run(services, reviewer, requests, batch !== undefined),
    lasting: batch === undefined,
    worksLocally: true,
  };
}
