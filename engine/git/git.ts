import fs from 'node:fs';
import path from 'node:path';
import { InputError, type WayOut } from '../base/errors';
import { relativePath } from '../base/paths';
import { locateProgram, thisHost, variable, type Host, type Program } from '../base/programs';
import { commonFolder } from '../project/git-config';
import { findRepository } from '../project/repository';

/** Git is missing, may not run, or cannot read the repository. */
export class GitError extends InputError {
  constructor(cause: string, ...waysOut: WayOut[]) {
    super({ kind: 'git', cause, waysOut });
  }
}

/**
 * Only commands that read objects, refs and file names. Whatever compares the content of the work tree (`status`,
 * `diff` against it, `blame` without a commit) would run the repository's filters, and a git in each submodule.
 */
type Command =
  | 'blame'
  | 'cat-file'
  | 'diff-tree'
  | 'for-each-ref'
  | 'ls-files'
  | 'ls-tree'
  | 'merge-base'
  | 'rev-list'
  | 'rev-parse';

/** These outrank the repository's settings and everything they include. */
const SETTINGS = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.untrackedCache=false',
  'log.showSignature=false',
  'protocol.allow=never',
  'i18n.logOutputEncoding=UTF-8',
].flatMap((setting) => ['-c', setting]);

const VARIABLES = {
  // A partial clone fetches what it lacks. Versions that do not know the first variable are stopped by the second.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  // A commit's id must stand for its content, or the cache would be wrong.
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_FLUSH: '0',
  LC_ALL: 'C',
};

/** The user's own choice of settings files and installation. Every other variable of git's could redirect it. */
const KEPT_VARIABLES = /^GIT_(?:EXEC_PATH|CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+))$/;

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const TIME_LIMIT_MS = 120_000;

export interface GitOptions {
  input?: string;
  timeLimitMs?: number;
}

export interface GitResult {
  /** Also what a failed command wrote before it failed. */
  stdout: Buffer;
  status: number | undefined;
  /** Why it failed, in git's words. */
  failure?: string;
}

/** Git for Windows can be installed without a place on PATH. VS Code looks in the same folders. */
export function usualGitFolders(host: Host): string[] {
  if (!host.windows) return [];
  const local = variable(host, 'LOCALAPPDATA');
  const bases = ['PROGRAMW6432', 'PROGRAMFILES(X86)', 'PROGRAMFILES'].map((name) => variable(host, name));
  return [...bases, local && path.join(local, 'Programs')].flatMap((base) =>
    base ? path.join(base, 'Git', 'cmd') : [],
  );
}

function complaint(stderr: string): string | undefined {
  const lines = stderr.split('\n').filter(Boolean);
  return (lines.find((line) => line.startsWith('fatal:')) ?? lines[0])?.replace(/^(?:fatal|error): /, '').slice(0, 300);
}

/** The one place where git is started. It lasts for one request, whose signal ends it. */
export class Git {
  private constructor(
    private readonly program: Program,
    /** The top of the work tree, where every command runs. */
    readonly root: string,
    readonly gitFolder: string,
    /** The project's folder in the repository: empty, or ending in `/`. */
    readonly prefix: string,
    readonly signal?: AbortSignal,
  ) {}

  /** For a project, or for a repository `nested` in it. */
  static open(project: string, signal?: AbortSignal, nested = ''): Git {
    const folder = path.join(project, nested);
    const real = fs.realpathSync(folder);
    const repository = findRepository(real);
    if (!repository)
      throw new GitError(`${folder} is not in a git repository.`, { give: 'a folder that is' }, 'run git init');
    const program = locateProgram('git', {
      projects: [repository.root, project, findRepository(project)?.root ?? project],
      alsoIn: usualGitFolders(thisHost()),
    });
    if (!program) throw new GitError('git was not found on PATH, outside the project. Install it, or add it to PATH.');
    const inside = relativePath(repository.root, real);
    return new Git(program, repository.root, repository.gitFolder, inside && `${inside}/`, signal);
  }

  /** A file that belongs to this work tree alone, such as `index` or `MERGE_HEAD`. */
  ownFile(name: string): string {
    return path.join(this.gitFolder, name);
  }

  /** A file that all work trees of the repository share, such as `shallow`. */
  sharedFile(name: string): string {
    return path.join(commonFolder(this.gitFolder), name);
  }

  /** The arguments that limit a command to the project's folder. */
  get scope(): string[] {
    return this.prefix ? ['--', `:(literal)${this.prefix}`] : [];
  }

  /** The output of a command that must succeed. */
  async read(command: Command, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    const { stdout, failure } = await this.attempt(command, args, options);
    if (failure !== undefined) throw this.error(failure);
    return stdout;
  }

  error(failure: string): GitError {
    const wayOut = failure.includes('dubious ownership')
      ? 'If you trust its owner, add it to safe.directory in your git settings.'
      : 'See whether git status works there.';
    return new GitError(`git could not read the repository at ${this.root}: ${failure.replace(/\.$/, '')}. ${wayOut}`);
  }

  async attempt(command: Command, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    const { input = '', timeLimitMs = TIME_LIMIT_MS } = options;
    const { execFile } = await import('node:child_process');
    this.signal?.throwIfAborted();
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(?:GIT_|PATH$)/i.test(name) || KEPT_VARIABLES.test(name),
    );
    const env = {
      ...Object.fromEntries(inherited),
      ...VARIABLES,
      PATH: this.program.path,
      GIT_WORK_TREE: this.root,
      // Without the ceiling, a damaged `.git` would send git on to a repository further up.
      GIT_CEILING_DIRECTORIES: path.dirname(this.root),
    };
    const result = await new Promise<GitResult>((resolve) => {
      const child = execFile(
        this.program.file,
        ['--no-pager', ...SETTINGS, command, ...args],
        {
          cwd: this.root,
          env,
          encoding: 'buffer',
          maxBuffer: MAX_OUTPUT_BYTES,
          timeout: timeLimitMs,
          signal: this.signal,
          windowsHide: true,
        },
        (error, stdout, stderr) => {
          if (!error) return resolve({ stdout, status: 0 });
          const failure = error.killed
            ? `it did not finish in ${timeLimitMs / 1000} seconds`
            : (complaint(stderr.toString()) ?? error.message.split('\n')[0]);
          resolve({ stdout, status: typeof error.code === 'number' ? error.code : undefined, failure });
        },
      );
      // A git that fails early stops reading, and its status says why.
      child.stdin?.on('error', () => undefined).end(input);
    });
    this.signal?.throwIfAborted();
    return result;
  }
}
