import path from 'node:path';
import { realPath, relativePath } from '../../../base/paths';
import type { Snapshot } from '../../../store/snapshot';
import { maskSecrets } from '../model/secrets';
import { splitLines } from './listing';

/**
 * The lines of a source file as they may be shown to a model that was asked about another: with secrets masked.
 * Undefined unless the file, and what it links to, is indexed source of the project, which an ignored file is not.
 */
export async function sendableLines(snapshot: Snapshot, name: string): Promise<string[] | undefined> {
  const file = snapshot.files.get(name);
  const target = relativePath(realPath(snapshot.root), realPath(path.join(snapshot.root, name)));
  const text = file && snapshot.files.has(target) ? snapshot.text(file).text : undefined;
  return text === undefined ? undefined : splitLines(await maskSecrets(text));
}
