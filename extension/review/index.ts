import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, plural, PROVIDERS, type Calls, type FindingReport } from '../../engine';
import { baseOf, chooseRoot } from '../shell/choose-base';
import { notify, registerCommand, withProgress } from '../shell/commands';
import type { Preview, Reviewer } from '../shell/sending';
import { workspaceRoots, type Services } from '../shell/services';
import { setting } from '../shell/settings';
import { requireTrust } from '../shell/targets';
import { capitalized } from '../shell/text';

type Review = Calls['review_changes']['reply'];
type Request = { directory: string; base: string; calleeContext: boolean };

const MAX_NAMED_FILES = 3;

/** The model's findings. The detectors' are in the list already. */
function reportsOf({ directory, base, viaProvider, findings, preexisting }: Review): FindingReport[] {
  const by = `${PROVIDERS[viaProvider].label}, reviewing the changes since ${base}`;
  return [...findings, ...preexisting]
    .filter(({ origin }) => origin === 'model')
    .map((finding) => {
      const { id, tier, file, line, pattern, reason, score, alsoAt } = finding;
      const evidence = alsoAt.map((place) => ({
        ...place,
        file: path.join(directory, place.file),
        note: 'The same cause',
      }));
      const notes = preexisting.includes(finding) ? ['This change did not cause it.'] : undefined;
      return { id, tier, file: path.join(directory, file), line, pattern, reason, score, by, evidence, notes };
    });
}

function counted(findings: Review['findings']): string {
  const likely = findings.filter(({ actionable }) => actionable).length;
  const possible = findings.length - likely;
  const parts = [likely > 0 && plural(likely, 'likely failure'), possible > 0 && plural(possible, 'possible failure')];
  return parts.filter(Boolean).join(' and ') || 'nothing';
}

function summaryOf({ status, error, findings, reviewed, notReviewed, viaProvider }: Review): string {
  if (status === 'unavailable') return `The change was not reviewed. ${error}`;
  const detected = viaProvider === 'local' ? [] : findings.filter(({ origin }) => origin === 'detector');
  const found = counted(findings.filter((finding) => !detected.includes(finding)));
  const named = notReviewed.slice(0, MAX_NAMED_FILES).map(({ file, reason }) => `${file} ${reason}`);
  const more = notReviewed.length > named.length ? `; and ${notReviewed.length - named.length} more` : '';
  return [
    `${capitalized(PROVIDERS[viaProvider].label)} found ${found} in ${plural(reviewed.length, 'changed file')}.`,
    detected.length > 0 && `The local detectors found ${counted(detected)}.`,
    viaProvider === 'local' && 'No model was asked.',
    status === 'partial' && 'The review is not complete.',
    named.length > 0 && `Not reviewed: ${named.join('; ')}${more}.`,
    error,
  ]
    .filter(Boolean)
    .join(' ');
}

async function run(services: Services, request: Request, { name, options }: Reviewer): Promise<void> {
  const follow = services.places.now();
  const review = await withProgress(`Reviewing the changes with ${name}`, (task) =>
    services.engine.call('review_changes', { ...request, ...options, provider: options.provider ?? 'local' }, task),
  );
  for (const warning of review.warnings ?? []) services.log.warn(warning);
  // A review that no model answered must not replace one that was paid for.
  if (review.viaProvider !== 'local' && review.status !== 'unavailable')
    await services.findings.report(`review:${request.directory}`, reportsOf(review), follow);
  await services.findings.checkFiles(review.findings.map(({ file }) => path.join(request.directory, file)));
  const isQuiet = review.status === 'none' || review.status === 'uncertain';
  notify(isQuiet ? 'information' : 'warning', summaryOf(review), {
    ...(review.findings.length + review.preexisting.length > 0 && { 'Show Findings': ['faultline.predictions.focus'] }),
    // Only that view lists the uses that a change has broken.
    ...(review.findings.some(({ origin }) => origin === 'detector') && { 'Show Changes': ['faultline.showChanges'] }),
    ...(review.reviewed.length === 0 && { 'Compare With…': ['faultline.chooseBase'] }),
    ...(review.viaProvider === 'local' && { 'Choose a Model': ['faultline.chooseProvider'] }),
  });
}

async function preview({ engine }: Services, request: Request, { options }: Reviewer): Promise<Preview> {
  const { prompts, files, mostCalls, saved, masked } = await withProgress('Reading the changes', (task) =>
    engine.call('previewReview', { ...request, ...options }, task),
  );
  if (prompts.length === 0)
    throw new InputError(
      `Nothing that a model could review has changed since ${request.base}. For committed work, run "Faultline: Compare Changes With…" first.`,
    );
  return {
    name: 'Review.txt',
    text: prompts.join('\n\n=====\n\n'),
    calls: mostCalls,
    atMost: true,
    notes: [
      `The diff holds ${plural(files.length, 'file')}. The model may then ask to see more of ${request.calleeContext ? "the project's tracked files" : 'them'}.`,
      ...(saved ? ['This change was reviewed before. Saved rounds cost nothing.'] : []),
      ...(masked > 0 ? [`${plural(masked, 'secret')} masked.`] : []),
    ],
  };
}

export function registerReview(services: Services): void {
  // The Source Control view passes its repository.
  registerCommand(services, 'reviewChanges', async (repository?: Pick<vscode.SourceControl, 'rootUri'>) => {
    requireTrust('Reviewing changes');
    const directory = workspaceRoots().find((root) => root === repository?.rootUri?.fsPath) ?? (await chooseRoot());
    if (directory === undefined) return;
    const request = { directory, base: baseOf(services, directory), calleeContext: setting('predict.sendContext') };
    await services.consent.send({
      key: `review:${directory}`,
      action: `Review the changes since ${request.base}`,
      what: `The diff, with its commit messages${request.calleeContext ? ' and related code' : ''},`,
      preview: (reviewer) => preview(services, request, reviewer),
      run: (reviewer) => run(services, request, reviewer),
      worksLocally: true,
    });
  });
}
