import fs from 'node:fs';
import { type Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import type { InputOf } from '../../toolkit/tool';
import { ANSWER_FORMAT } from './answer';
import { Model } from './model/model';
import type { predictFailures } from './predict-failures';
import { previewPrompts, type Preview } from './preview';
import { chooseProvider, surroundingsOf } from './providers/choose';
import { editorLimitsOf } from './providers/editor';
import type { ProviderId } from './providers';
import { verdictFolder } from './saved/files';
import { LATEST_FOLDER } from './saved/latest';
import { listVerdicts } from './saved/list';
import { trialPrompt } from './trial';

interface ProviderInput {
  provider?: ProviderId;
  model?: string;
}

interface ChosenProvider {
  provider: ProviderId;
  /** False for the detectors, and when there is an obstacle. */
  sendsCode: boolean;
  model?: string;
  /** The host that the user's own settings send code to, in place of the provider's maker. */
  gateway?: string;
  obstacle?: string;
}

type Nothing = Record<string, never>;
type Estimate = Omit<Preview, 'prompts'> & { calls: number; saved: number; characters: number; masked: number };
type Trial = { ok: true; model?: string } | { ok: false; error: string };

/** What the editor asks about predictions, beyond the two tools. */
export const predictQueries = {
  /** The latest verdict of a model on each file of the roots, whoever asked for it. `unreadable` counts saved files left aside. */
  savedVerdicts: (_input: Nothing, workspace: Workspace) => listVerdicts(workspace),

  /** A file in this folder changes whenever any process reaches a verdict. */
  verdictFolder(_input: Nothing): string {
    const folder = verdictFolder(LATEST_FOLDER);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  },

  previewPrompts,

  /** How many model calls `predict_failures` would make with these arguments, and how many are saved. */
  async estimateCalls(input: InputOf<typeof predictFailures>, workspace: Workspace, task: Task): Promise<Estimate> {
    const { prompts, ...preview } = await previewPrompts(input, workspace, task);
    const usable = preview.obstacle === undefined ? prompts : [];
    const unsaved = usable.filter(({ saved }) => !saved);
    const characters = unsaved.reduce((sum, { text }) => sum + text.length, 0);
    const masked = unsaved.reduce((sum, prompt) => sum + prompt.masked, 0);
    return { ...preview, calls: unsaved.length, saved: usable.length - unsaved.length, characters, masked };
  },

  /** Tells the engine how many characters one of the editor's models takes, so that prompts are made to fit. */
  setEditorModelLimit({ model, characters }: { model: string; characters: number }, workspace: Workspace): void {
    editorLimitsOf(workspace).set(model, characters);
  },

  /** Who would answer. It starts nothing. */
  chosenProvider({ provider, model }: ProviderInput, workspace: Workspace): ChosenProvider {
    const { id, reviewer, obstacle } = chooseProvider(provider, model, surroundingsOf(workspace));
    const sendsCode = reviewer !== undefined;
    return { provider: id, sendsCode, model: reviewer?.model, gateway: reviewer?.gateway, obstacle };
  },

  /** One small model call with none of the user's code in it. */
  async tryProvider({ provider, model }: ProviderInput, workspace: Workspace, task: Task): Promise<Trial> {
    const chosen = await Model.choose(workspace, { provider, model, refresh: true }, task);
    if (!chosen.available && chosen.obstacle === undefined) return { ok: true };
    const result = await chosen.ask({ ...trialPrompt(), format: ANSWER_FORMAT }, { save: false });
    return result.error === undefined ? { ok: true, model: result.model } : { ok: false, error: result.error };
  },
};
