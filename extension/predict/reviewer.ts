import * as vscode from 'vscode';
import { InputError, PROVIDERS, type Calls } from '../../engine';
import type { Services } from '../shell/services';
import { setting } from '../shell/settings';
import { editorModels, findEditorModel, inputLimitOf, nameAmong } from './editor-model';

export type Request = Calls['predict_failures']['input'] & { files: string[] };
export type ProviderChoice = 'auto' | keyof typeof PROVIDERS;

const PROVIDER_CHOICES = ['auto', ...Object.keys(PROVIDERS)] as ProviderChoice[];

/** Who will review, with the settings applied. */
export interface Reviewer {
  name: string;
  /** What goes into a request. No provider means the detectors, for want of a model. */
  options: Pick<Request, 'provider' | 'model'>;
  /** Undefined when no code leaves the machine. Consent is remembered under `key`. */
  destination?: { key: string; description: string };
}

const LOCAL: Reviewer = { name: PROVIDERS.local.label, options: { provider: 'local' } };

async function editorReviewer(engine: Services['engine'], named: string | undefined): Promise<Reviewer> {
  const found = await findEditorModel(named);
  const { name, vendor } = found;
  const model = nameAmong(await editorModels(), found);
  const characters = inputLimitOf(found);
  if (characters !== undefined) await engine.call('setEditorModelLimit', { model, characters });
  const description = `${name}, through the editor's model provider "${vendor}"`;
  return { name, options: { provider: 'editor', model }, destination: { key: `editor:${vendor}`, description } };
}

export async function reviewerFor({ engine }: Services, choice: string, model: string | undefined): Promise<Reviewer> {
  const known = PROVIDER_CHOICES.find((candidate) => candidate === choice);
  if (!known) {
    const choices = PROVIDER_CHOICES.join(', ');
    throw new InputError(`The setting faultline.provider is "${choice}". It must be one of ${choices}.`);
  }
  const { isTrusted } = vscode.workspace;
  if (known === 'local') return LOCAL;
  if (known === 'editor' && isTrusted) return editorReviewer(engine, model);
  const named = known === 'auto' ? undefined : known;
  const { provider, sendsCode, gateway } = await engine.call('chosenProvider', { provider: named, model });
  const { label: name, vendor } = PROVIDERS[provider];
  if (sendsCode) {
    const description = `${gateway ?? `${vendor}, or the service that ${name} is set up to use`}, through your ${provider} command line`;
    return { name, options: { provider, model }, destination: { key: `${provider}:${gateway ?? ''}`, description } };
  }
  if (!named && isTrusted && (await editorModels()).length > 0) return editorReviewer(engine, model);
  // The engine's verdict says what stands in the way.
  return { name, options: { provider: named, model } };
}

export function currentReviewer(services: Services): Promise<Reviewer> {
  return reviewerFor(services, setting('provider'), setting('model').trim() || undefined);
}

export function requestFor({ options }: Reviewer, request: Request): Request {
  return { ...request, ...options, calleeContext: setting('predict.sendContext') };
}
