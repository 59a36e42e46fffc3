import { withDeadline } from '../model/deadline';
import { ProviderFailure } from '../failure';
import { findProgram } from '../process/find-program';
import { Sandbox } from '../process/sandbox';
import { CLIS, type CliId } from '.';
import { installHint, type Surroundings } from './choose';
import type { Cli, SignIn } from './provider';

export interface ProviderStatus extends SignIn {
  id: CliId;
  installed: boolean;
  version?: string;
}

const STATUS_SECONDS = 30;

function hintFor(cli: Cli, { signedIn }: SignIn): string | undefined {
  if (signedIn === null) return `Only a call shows whether it is signed in. If it is not: ${cli.signIn}`;
  return signedIn ? undefined : cli.signIn;
}

async function statusOf(
  cli: Cli<CliId>,
  { projects, trusted }: Surroundings,
  stop?: AbortSignal,
): Promise<ProviderStatus> {
  const program = findProgram(cli.id, projects);
  if (!program) return { id: cli.id, installed: false, signedIn: false, hint: installHint(cli) };
  const unknown = { id: cli.id, installed: true, signedIn: null };
  if (!trusted) return { ...unknown, hint: 'The workspace is not trusted, so it was not started.' };
  try {
    return await withDeadline(STATUS_SECONDS, stop, (signal) =>
      Sandbox.use(program, signal, async (sandbox) => {
        const { stdout } = await sandbox.run(['--version']);
        const version = /\d+\.\d+\.\d+(?:-[\w.]*\w)?/.exec(stdout)?.[0];
        if (version === undefined) {
          const hint = `A program of that name gave no version, so it may only be an installer. ${installHint(cli)}`;
          return { id: cli.id, installed: false, signedIn: false, hint };
        }
        const state = await cli.signInState(sandbox);
        return { id: cli.id, installed: true, version, ...state, hint: hintFor(cli, state) };
      }),
    );
  } catch (error) {
    if (!(error instanceof ProviderFailure)) throw error;
    const trouble = error.kind === 'timed_out' ? 'did not answer' : 'could not be started';
    return { ...unknown, hint: `It was found, and ${trouble}. ${installHint(cli)}` };
  }
}

/** Asks each CLI about itself. No model is called, and nothing that a CLI prints is passed on but its version. */
export function providerStatuses(surroundings: Surroundings, signal?: AbortSignal): Promise<ProviderStatus[]> {
  return Promise.all(CLIS.map((cli) => statusOf(cli, surroundings, signal)));
}
