import { badArgument } from '../../../base/errors';
import { findRepository } from '../../../project/repository';
import type { Workspace } from '../../../store/workspace';
import { findProgram } from '../process/find-program';
import { NESTED_VARIABLE, Sandbox } from '../process/sandbox';
import { CLI_IDS, CLIS, type CliId, type ProviderId } from '.';
import { editorReviewer, type AskEditor } from './editor';
import type { Cli, Reviewer } from './provider';

export interface Surroundings {
  /** Folders from which no program may be taken. */
  projects: readonly string[];
  trusted: boolean;
  askEditor?: AskEditor;
}

export function surroundingsOf(workspace: Workspace, otherRoots: readonly string[] = []): Surroundings {
  const roots = [...new Set([...workspace.roots, ...otherRoots])];
  const projects = roots.flatMap((root) => [root, findRepository(root)?.root ?? root]);
  return { projects, trusted: workspace.trusted, askEditor: workspace.askEditorModel };
}

/** Who answers. Without a reviewer that is the detectors, and `obstacle` says why if a model was wanted. */
export type Choice =
  | { id: ProviderId; reviewer: Reviewer<ProviderId>; obstacle?: undefined }
  | { id: ProviderId; reviewer?: undefined; obstacle?: string };

const UNTRUSTED = 'The workspace is not trusted, so no model is asked. Trust it, or use the provider "local".';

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

/** Starts nothing. */
export function chooseProvider(
  named: ProviderId | undefined,
  model: string | undefined,
  { projects, trusted, askEditor }: Surroundings,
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
      ? { id: 'editor', reviewer: editorReviewer(askEditor, model) }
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

/** Text as this provider is sent it. */
export function escapedFor(id: ProviderId, text: string): string {
  return CLIS.find((cli) => cli.id === id)?.escape?.(text) ?? text;
}
