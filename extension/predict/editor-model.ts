import * as vscode from 'vscode';
import { InputError, type AskEditorModel } from '../../engine';

const JUSTIFICATION = 'Faultline asks the model where the file you chose is likely to fail.';

/** Numbered code takes more tokens than prose does. */
const CHARACTERS_PER_TOKEN = 3;

/** Copilot Chat lists models under this vendor for its own agent sessions, and they answer nobody else. */
const SESSION_VENDOR = 'copilotcli';
/** Likewise, but other extensions offer working models under the same name. */
const DOUBTFUL_VENDOR = 'claude-code';

const rank = ({ vendor }: vscode.LanguageModelChat): number =>
  vendor === 'copilot' ? 0 : vendor === DOUBTFUL_VENDOR ? 2 : 1;
const qualified = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** The models that can be asked, Copilot's first. The editor's own order depends on which extension started first. */
export async function editorModels(): Promise<vscode.LanguageModelChat[]> {
  const models = (await vscode.lm.selectChatModels()).filter(({ vendor }) => vendor !== SESSION_VENDOR);
  return models.sort((a, b) => rank(a) - rank(b) || a.vendor.localeCompare(b.vendor, 'en'));
}

/** The name under which `findEditorModel` finds this model and no other. Ids are unique only within a vendor. */
export function nameAmong(models: readonly vscode.LanguageModelChat[], model: vscode.LanguageModelChat): string {
  const isShared = models.some(
    (other) => other.vendor !== model.vendor && [other.id, qualified(other)].includes(model.id),
  );
  return isShared ? qualified(model) : model.id;
}

export const inputLimitOf = ({ maxInputTokens }: vscode.LanguageModelChat): number | undefined =>
  maxInputTokens > 0 ? maxInputTokens * CHARACTERS_PER_TOKEN : undefined;

/** The editor's model with this `vendor/id`, id, family or name; its first when none is named. */
export async function findEditorModel(name?: string): Promise<vscode.LanguageModelChat> {
  const models = await editorModels();
  const found = name
    ? (models.find((model) => qualified(model) === name) ??
      models.find(({ id }) => id === name) ??
      models.find((model) => [model.family, model.name].includes(name)))
    : models[0];
  if (found) return found;
  throw new InputError(
    models.length === 0
      ? 'The editor has no language model. Sign in to GitHub Copilot or add a model, or choose another provider.'
      : `The editor has no model named ${name}. It has ${models.map((model) => nameAmong(models, model)).join(', ')}.`,
  );
}

function explained(error: unknown, model: string): unknown {
  if (!(error instanceof vscode.LanguageModelError)) return error;
  const causes: Record<string, string> = {
    NoPermissions: `Faultline is not allowed to use ${model}. Allow it under Accounts > Manage Language Model Access.`,
    Blocked: `${model} refused the request, perhaps for a rate limit or quota. Try again later.`,
    NotFound: `${model} is no longer available. Choose another model.`,
  };
  return new Error(`${causes[error.code] ?? `${model} failed.`} (${error.message})`);
}

export const askEditorModel: AskEditorModel = async ({ system, prompt, model: name }, signal) => {
  const model = await findEditorModel(name);
  signal?.throwIfAborted();
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = (): void => cancellation.cancel();
  signal?.addEventListener('abort', cancel);
  try {
    // The API has no system role.
    const messages = [system, prompt].map((text) => vscode.LanguageModelChatMessage.User(text));
    const response = await model.sendRequest(messages, { justification: JUSTIFICATION }, cancellation.token);
    let text = '';
    for await (const part of response.text) text += part;
    return { text, model: model.id };
  } catch (error) {
    throw explained(error, model.name);
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
};
