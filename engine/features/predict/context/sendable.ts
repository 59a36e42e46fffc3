import path from 'node:path';
import { realPath } from '../../../base/paths';
import { readText } from '../../../base/read-text';
import type { Task } from '../../../base/task';
import { GitError } from '../../../git/git';
import { FileChanged } from '../../../store/consistency';
import type { Snapshot } from '../../../store/snapshot';
import type { Workspace } from '../../../store/workspace';
import { gitFor } from '../../ranking';
import { maskSecrets } from '../model/secrets';
import { splitLines } from './listing';

/** Files that exist to hold credentials. Masking knows only some forms of secret, so these are never sent at all. */
const CREDENTIALS =
  /(?:^|\/)(?:\.env[^/]*|[^/]*\.(?:env|pem|key|p12|pfx|tfvars)|\.(?:npmrc|netrc|pgpass|htpasswd|dev\.vars)|id_(?:rsa|dsa|ecdsa|ed25519))$/i;

/** Why a file of the project must not go to a model, worded to follow its name. */
export function withheld({ root }: Snapshot, file: string): string | undefined {
  if (CREDENTIALS.test(file)) return 'may hold credentials, and is never sent';
  // A link could lead outside, or to an ignored file.
  const absolute = path.join(realPath(root), file);
  return realPath(absolute) === absolute ? undefined : 'is a link, which is never followed';
}

function sendableText(snapshot: Snapshot, file: string): string | undefined {
  if (withheld(snapshot, file)) return undefined;
  const indexed = snapshot.files.get(file);
  return (indexed ? snapshot.text(indexed) : readText(path.join(snapshot.root, file))).text;
}

/** Indexed source, with secrets masked. An ignored or excluded file is indexed only if the request names it. */
export async function sendableLines(snapshot: Snapshot, file: string): Promise<string[] | undefined> {
  const text = snapshot.files.has(file) ? sendableText(snapshot, file) : undefined;
  return text === undefined ? undefined : splitLines(await maskSecrets(text));
}

/** The files that a model may ask for: listed source, and what git tracks and does not ignore. */
export class ReadableFiles {
  private constructor(
    readonly snapshot: Snapshot,
    readonly paths: ReadonlySet<string>,
  ) {}

  static async of(workspace: Workspace, snapshot: Snapshot, task: Task): Promise<ReadableFiles> {
    const paths = new Set(snapshot.listing.files.keys());
    try {
      const git = gitFor(workspace, snapshot.root, task);
      const list = async (...flags: string[]): Promise<string[]> =>
        (await git.read('ls-files', ['-z', '--cached', ...flags, ...git.scope])).toString().split('\0');
      const ignored = new Set(await list('--ignored', '--exclude-standard'));
      for (const file of await list()) if (file && !ignored.has(file)) paths.add(file.slice(git.prefix.length));
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
    }
    return new ReadableFiles(snapshot, paths);
  }

  /** Unmasked. Undefined for a file that may not be sent or cannot be read. */
  text(file: string): string | undefined {
    const { snapshot } = this;
    if (!this.paths.has(file) || snapshot.settings.excludesFile(file)) return undefined;
    try {
      return sendableText(snapshot, file);
    } catch (error) {
      // Starting the whole call again would pay for the earlier rounds twice.
      if (error instanceof FileChanged) return undefined;
      throw error;
    }
  }
}
