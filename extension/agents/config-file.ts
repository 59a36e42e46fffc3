import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, writeAtomically } from '../../engine';
import { ConfigProblem } from './config-format';

/** The text with its byte order mark, or undefined if there is no such file. */
export function readConfig(file: string): string | undefined {
  let bytes: Buffer;
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error('it is not a regular file');
    bytes = fs.readFileSync(file);
  } catch (error) {
    throw new ConfigProblem(`cannot be read (${messageOf(error)})`);
  }
  const text = bytes.toString('utf8');
  if (!bytes.equals(Buffer.from(text))) throw new ConfigProblem('is not UTF-8 text');
  return text;
}

/** Where a chain of links ends, even if nothing is there yet. */
function linkTarget(file: string): string {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return linkTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/** False if a new file could not stand in for the old one, which is then left as it was. */
function replaceFile(file: string, text: string, old: fs.Stats | undefined): boolean {
  try {
    writeAtomically(file, text, { durable: true, mode: 0o600, like: old });
    return true;
  } catch (error) {
    // Another's file, or one that is mounted into a container.
    if (old && ['EPERM', 'EBUSY'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

/** Not atomic, so a copy stands beside the file until the write is done. */
function overwriteFile(file: string, text: string): void {
  const copy = `${file}.${randomUUID()}.backup`;
  fs.copyFileSync(file, copy);
  try {
    fs.writeFileSync(file, text, { flush: true });
  } catch (error) {
    throw new Error(`${messageOf(error)}; its earlier content is in ${copy}`, { cause: error });
  }
  fs.rmSync(copy);
}

/** Keeps the file's links, owner and permissions. A new file is private, because agents keep keys in theirs. */
export function writeConfig(file: string, text: string): void {
  try {
    const old = fs.statSync(file, { throwIfNoEntry: false });
    // A rename would succeed on a read-only file, against the wish of whoever made it so.
    if (old && (old.mode & 0o222) === 0) throw new Error('it is read-only');
    if (old) fs.accessSync(file, fs.constants.W_OK);
    const target = linkTarget(file);
    const hasHardLinks = old !== undefined && old.nlink > 1;
    if (hasHardLinks || !replaceFile(target, text, old)) overwriteFile(target, text);
  } catch (error) {
    throw new ConfigProblem(`cannot be written (${messageOf(error)})`);
  }
}
