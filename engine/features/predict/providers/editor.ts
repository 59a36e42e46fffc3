import { messageOf } from '../../../base/errors';
import type { Workspace } from '../../../store/workspace';
import { failureFrom } from '../failure';
import type { Provider, Reply, Request, Reviewer } from './provider';

export type AskEditor = (request: Request, signal?: AbortSignal) => Promise<Reply>;

export const editor: Provider<'editor'> = {
  id: 'editor',
  label: "the editor's model",
  description: "The editor's own language models, such as those of GitHub Copilot.",
};

const noLimits = (): Map<string, number> => new Map();

/** The most characters that each of the editor's models takes, as far as the editor has said. */
export const editorLimitsOf = (workspace: Workspace): Map<string, number> => workspace.services.get(noLimits);

/** One of the editor's own language models. */
export function editorReviewer(askEditor: AskEditor, model?: string, inputLimit?: number): Reviewer<'editor'> {
  return {
    id: editor.id,
    name: "The editor's model",
    signIn: "Sign in to the editor's model provider, and allow Faultline to use it.",
    model,
    inputLimit,
    ask: ({ system, prompt }, signal) =>
      // A model that ignores cancellation must not hold up the call.
      new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason), { once: true });
        askEditor({ system, prompt, model }, signal).then(resolve, (error) => reject(failureFrom(messageOf(error))));
      }),
  };
}
