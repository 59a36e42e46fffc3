import * as vscode from 'vscode';
import { InputError, type AskEditorModel } from '../../engine';

const JUSTIFICATION = 'Faultline asks the model where the file you chose is likely to fail.';

/** The editor's model with this id, family or name; its first when none is named. */
export async function findEditorModel(name?: string): Promise<vscode.LanguageModelChat> {
  const models = await vscode.lm.selectChatModels();
  const found = name ? models.find((model) => [model.id, model.family, model.name].includes(name)) : models[0];
  if (found) return found;
  throw new InputError(
    models.length === 0
      ? 'The editor has no language model. Sign in to GitHub Copilot or add a model, or choose another provider.'
      : `The editor has no model named ${name}. It has ${models.map(({ id }) => id).join(', ')}.`,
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
