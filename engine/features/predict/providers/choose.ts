import { badArgument } from '../../../base/errors';
import { findRepository } from '../../../project/repository';
import type { Workspace } from '../../../store/workspace';
import { findProgram } from '../process/find-program';
import { NESTED_VARIABLE, Sandbox } from '../process/sandbox';
import { CLI_IDS, CLIS, type CliId, type ProviderId } from '.';
import { editorLimitsOf, editorReviewer, type AskEditor } from './editor';
import { editorSettings, type EditorSettings } from './editor-settings';
import type { Cli, Reviewer } from './provider';

export interface Surroundings {
  /** Folders from which no program may be taken. */
  projects: readonly string[];
  trusted: boolean;
  askEditor?: AskEditor;
  editorLimits: ReadonlyMap<string, number>;
  /** Undefined when the editor's settings bind this process and cannot be read. */
  settings?: EditorSettings;
}

export function surroundingsOf(workspace: Workspace, otherRoots: readonly string[] = []): Surroundings {
  const roots = [...new Set([...workspace.roots, ...otherRoots])];
  const projects = roots.flatMap((root) => [root, findRepository(root)?.root ?? root]);
  return {
    projects,
    trusted: workspace.trusted,
    askEditor: workspace.askEditorModel,
    editorLimits: editorLimitsOf(workspace),
    settings: editorSettings(),
  };
}

/** Who answers. Without a reviewer that is the detectors, and `obstacle` says why if a model was wanted. */
export type Choice =
  | { id: ProviderId; reviewer: Reviewer<ProviderId>; obstacle?: undefined }
  | { id: ProviderId; reviewer?: undefined; obstacle?: string };

const UNTRUSTED = 'The workspace is not trusted, so no model is asked. Trust it, or use the provider "local".';

const UNKNOWN_SETTINGS =
  'The editor\'s settings cannot be read, so no model is asked. Check faultline.provider and restart the editor, or use the provider "local".';

export const installHint = ({ npmPackage }: Cli): string => `Install it with \`npm install -g ${npmPackage}\`.`;

const anyOf = (names: string[]): string => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names);

const whereSought = (): string =>
  process.env.FAULTLINE_PROVIDER_PATH === undefined ? 'installed' : 'installed in FAULTLINE_PROVIDER_PATH';

/** A name that a CLI or a shell could read as anything else is refused. */
function checkModel(model: string | undefined): void {
  if (model !== undefined && !/^\w[\w.:/@+[\]-]{0,255}$/.test(model))
    throw badArgument('model', `${JSON.stringify(model)} is not a model's name.`, {
      give: 'one that the provider lists, or none',
    });
}

function cliReviewer(cli: Cli<CliId>, projects: readonly string[], model?: string): Reviewer<CliId> | undefined {
  const program = findProgram(cli.id, projects);
  if (!program) return undefined;
  const { model: usual, url = '' } = cli.configured();
  return {
    id: cli.id,
    name: cli.id,
    signIn: cli.signIn,
    model: model ?? usual,
    gateway: URL.canParse(url) ? new URL(url).host : undefined,
    ask: (prompt, signal) => Sandbox.use(program, signal, (sandbox) => cli.ask({ ...prompt, model }, sandbox)),
  };
}

function findProvider(
  named: ProviderId | undefined,
  model: string | undefined,
  { projects, trusted, askEditor, editorLimits }: Surroundings,
): Choice {
  const blocked = (obstacle: string): Choice => ({ id: named ?? 'local', obstacle });
  if (named === 'local') return { id: 'local' };
  if (!trusted) return blocked(UNTRUSTED);
  if (process.env[NESTED_VARIABLE])
    return blocked(
      'This Faultline was started by a review of its own, and does not start another. Use the provider "local".',
    );
  if (named === 'editor') {
    return askEditor
      ? { id: 'editor', reviewer: editorReviewer(askEditor, model, editorLimits.get(model ?? '')) }
      : blocked(`The provider "editor" works only inside the editor. Name ${anyOf([...CLI_IDS, 'local'])}.`);
  }
  checkModel(model);
  const wanted = CLIS.find(({ id }) => id === named);
  for (const cli of wanted ? [wanted] : CLIS) {
    const reviewer = cliReviewer(cli, projects, model);
    if (reviewer) return { id: cli.id, reviewer };
  }
  return blocked(
    wanted
      ? `${wanted.id} is not ${whereSought()}. ${installHint(wanted)} The provider "local" needs no model.`
      : `No model CLI is ${whereSought()}. Install ${anyOf(CLI_IDS)}, or use the provider "local" for the detectors alone.`,
  );
}

/** Starts nothing. Whatever a request names, code goes only to a provider that the user's settings allow. */
export function chooseProvider(
  named: ProviderId | undefined,
  model: string | undefined,
  surroundings: Surroundings,
): Choice {
  const { settings, askEditor } = surroundings;
  const blocked = (obstacle: string): Choice => ({ id: named ?? 'local', obstacle });
  if (named === 'local') return { id: 'local' };
  if (!settings) return blocked(UNKNOWN_SETTINGS);
  const { provider } = settings;
  const usualModel = settings.model.trim() || undefined;
  if (provider === 'auto') return findProvider(named, model ?? (named ? undefined : usualModel), surroundings);
  const chosen = `The user's setting faultline.provider is "${provider}"`;
  if (provider === 'editor' && !askEditor)
    return blocked(
      `${chosen}, which only the editor's own commands can ask, so nothing was sent. Use the provider "local".`,
    );
  if (named !== undefined && named !== provider)
    return blocked(`${chosen}, so nothing was sent to ${named}. Leave provider out.`);
  return findProvider(provider, model ?? usualModel, surroundings);
}

/** Text as this provider is sent it. */
export function escapedFor(id: ProviderId, text: string): string {
  return CLIS.find((cli) => cli.id === id)?.escape?.(text) ?? text;
}
