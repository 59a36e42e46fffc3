import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, plural } from '../../engine';
import { withProgress } from '../shell/commands';
import type { Services } from '../shell/services';
import { setting } from '../shell/settings';
import { LOCAL, requestFor, type Request, type Reviewer } from './reviewer';

const CONSENTS = 'consents';
const SEND = 'Send';
const PREVIEW = 'Show What Would Be Sent';
const STAY_LOCAL = 'Use Local Detectors';

const consents = ({ context }: Services): string[] => context.globalState.get<string[]>(CONSENTS, []);

export async function forgetConsents({ context }: Services): Promise<void> {
  await context.globalState.update(CONSENTS, undefined);
}

/** Opens the prompts as they would be sent, and sends nothing. */
export async function showPrompts(services: Services, reviewer: Reviewer, requests: Request[]): Promise<void> {
  const previews = await withProgress('Preparing the prompt', (task) =>
    Promise.all(requests.map((request) => services.engine.call('previewPrompts', requestFor(reviewer, request), task))),
  );
  const prompts = previews.flatMap((preview) => preview.prompts);
  const [first] = prompts;
  if (!first) {
    const cause = previews.flatMap(({ failures }) => failures)[0]?.error;
    const idle =
      reviewer.options.provider === 'local' ? 'the provider is the local detectors' : 'there is no code to review';
    throw new InputError(cause ?? `Nothing would be sent: ${idle}.`);
  }
  if (prompts.length === 1) return services.texts.show(`Prompt for ${path.basename(first.file)}.txt`, first.text);
  const parts = prompts.map(({ file, text }, i) => `━━━━━━━━ Prompt ${i + 1} of ${prompts.length}: ${file}\n${text}`);
  return services.texts.show('Prompts.txt', parts.join('\n\n'));
}

async function costOf(services: Services, reviewer: Reviewer, requests: Request[]): Promise<string[]> {
  const estimates = await withProgress('Counting the model calls', (task) =>
    Promise.all(requests.map((request) => services.engine.call('estimateCalls', requestFor(reviewer, request), task))),
  );
  const sum = (key: 'files' | 'calls' | 'saved' | 'characters'): number =>
    estimates.reduce((total, estimate) => total + estimate[key], 0);
  const saved = sum('saved') > 0 ? ` A saved verdict covers ${plural(sum('saved'), 'file')} at no cost.` : '';
  return [
    `Review ${plural(sum('files'), 'file')} with ${plural(sum('calls'), 'model call')}?`,
    `That sends ${plural(sum('characters'), 'character')} in all.${saved}`,
  ];
}

/**
 * Asks before code first goes to a destination, and before every batch. `batch` says which files it holds.
 * Gives the reviewer that the user agreed to, if any.
 */
export async function agreedReviewer(
  services: Services,
  reviewer: Reviewer,
  requests: Request[],
  batch?: string,
): Promise<Reviewer | undefined> {
  const { destination, name } = reviewer;
  const known = !destination || consents(services).includes(destination.key);
  if (!destination || (known && !batch)) return reviewer;

  const [question = `Send code to ${name}?`, cost] = batch ? await costOf(services, reviewer, requests) : [];
  const files = batch ? 'Each file' : path.basename(requests[0]?.files[0] ?? '');
  const context = setting('predict.sendContext') ? ', with related definitions and callers from the project,' : '';
  const detail = [
    batch,
    `${files}${context} goes to ${destination.description}. The calls count against your own plan.`,
    cost,
    !batch && 'You will not be asked again for this destination.',
  ];
  const options = { modal: true, detail: detail.filter(Boolean).join('\n\n') };
  const choice = await vscode.window.showInformationMessage(question, options, SEND, PREVIEW, STAY_LOCAL);
  if (choice === PREVIEW) await showPrompts(services, reviewer, requests);
  if (choice !== SEND) return choice === STAY_LOCAL ? LOCAL : undefined;
  if (!known) await services.context.globalState.update(CONSENTS, [...consents(services), destination.key]);
  return reviewer;
}
