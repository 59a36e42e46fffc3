import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import type { Program } from '../../../base/programs';
import { ProviderFailure } from '../failure';
import { endTree, guardAgainstOrphans } from './process-tree';

/** Set for every CLI we start. A Faultline that finds it set was started by a review, and asks no model. */
export const NESTED_VARIABLE = 'FAULTLINE_IN_REVIEW';

/** These name the project or its editor, or make a CLI think that it runs inside itself. */
const DROPPED_VARIABLES =
  /^(?:PATH|PWD|OLDPWD|INIT_CWD|CLAUDECODE|CLAUDE_PROJECT_DIR|CLAUDE_CODE_SSE_PORT|GIT_DIR|GIT_WORK_TREE)$/i;

const MAX_OUTPUT_CHARACTERS = 16 * 1024 * 1024;
/** How long the pipes may stay open after the program has gone. */
const DRAIN_MS = 2000;
/** How long a program may take to exit after its last line. */
const LINGER_MS = 3000;

export interface RunOptions {
  input?: string;
  /** Undefined removes a variable. */
  env?: Record<string, string | undefined>;
  /** Tells the line that ends a model's turn. With this, a run that is cut short keeps its output, and has a `failure`. */
  isLast?(line: string): boolean;
}

export interface RunResult {
  exitCode?: number;
  stdout: string;
  stderr: string;
  failure?: unknown;
}

/** A temporary folder for one use of a program, which runs in an empty folder inside it. */
export class Sandbox {
  readonly cwd: string;

  private constructor(
    readonly folder: string,
    private readonly program: Program,
    private readonly signal: AbortSignal,
  ) {
    this.cwd = path.join(folder, 'empty');
    fs.mkdirSync(this.cwd);
  }

  static async use<T>(program: Program, signal: AbortSignal, work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
    const folder = await fs.promises.mkdtemp(path.join(os.tmpdir(), 'faultline-review-'));
    try {
      return await work(new Sandbox(folder, program, signal));
    } finally {
      await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);
    }
  }

  /** Writes a file beside the working folder, and gives its absolute path. */
  write(name: string, content: string): string {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return file;
  }

  /** However it ends, none of its processes is left. Rejects with the signal's reason when that fires. */
  async run(args: string[], { input = '', env, isLast }: RunOptions = {}): Promise<RunResult> {
    const { program, signal, cwd } = this;
    const { execa } = await import('execa');
    signal.throwIfAborted();
    const windows = process.platform === 'win32';
    const child = execa(program.file, [...program.args, ...args], {
      cwd,
      input,
      env: {
        ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !DROPPED_VARIABLES.test(name))),
        ...env,
        PATH: program.path,
        NO_COLOR: '1',
        ELECTRON_RUN_AS_NODE: program.ownRuntime && '1',
        [NESTED_VARIABLE]: '1',
      },
      extendEnv: false,
      detached: !windows,
      cleanup: false,
      reject: false,
      maxBuffer: MAX_OUTPUT_CHARACTERS,
    });
    const { pid } = child;
    const release = pid === undefined ? undefined : guardAgainstOrphans(pid, this.folder, program.path);
    let ending: Promise<void> | undefined;
    let drain: NodeJS.Timeout | undefined;
    const end = (): void => {
      // Once the program has gone, Windows may give its id to another.
      if (pid !== undefined && !(windows && child.exitCode !== null)) ending ??= endTree(pid);
    };
    signal.addEventListener('abort', end);
    let linger: NodeJS.Timeout | undefined;
    if (isLast && pid !== undefined)
      createInterface({ input: child.stdout })
        .on('line', (line) => void (isLast(line) && (linger ??= setTimeout(end, LINGER_MS).unref())))
        .on('error', () => undefined);
    // execa stops reading at the limit, and leaves the program running.
    for (const pipe of [child.stdout, child.stderr]) pipe?.once('close', () => pipe.readableEnded || end());
    void child.once('exit', () => {
      end();
      drain = setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), DRAIN_MS);
    });
    const result = await child;
    signal.removeEventListener('abort', end);
    clearTimeout(drain);
    clearTimeout(linger);
    await ending;
    release?.();

    const stderr = stripVTControlCharacters(result.stderr ?? '');
    let failure: unknown;
    if (signal.aborted) failure = signal.reason;
    else if (pid === undefined || result.exitCode === 126 || result.exitCode === 127)
      failure = new ProviderFailure('not_started', stderr || `${program.file}: ${result.code ?? 'not a program'}`);
    else if (result.isMaxBuffer) failure = new ProviderFailure('malformed', 'Its output did not end.');
    if (failure !== undefined && !isLast) throw failure;
    return { exitCode: result.exitCode, stdout: result.stdout ?? '', stderr: stderr || (result.signal ?? ''), failure };
  }
}
