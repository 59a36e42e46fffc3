import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { followLines, type FollowedLine } from '../../../base/follow-lines';
import { isInside, realPath, relativePath } from '../../../base/paths';
import { sizeIn } from '../../../base/stamp';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import type { Workspace } from '../../../store/workspace';
import { splitLines } from '../context/listing';
import { lastingDigest } from './answers';

/** What ties a saved record to the text that it is about. */
export const anchorShape = z.object({
  savedAt: z.string(),
  /** Absolute, with links resolved. */
  file: z.string(),
  /** A digest of the text. */
  source: z.string(),
  /** A short digest of each line, to follow lines through edits. The first release saved none. */
  lines: z.string().optional(),
  /** The text's size on disk, to find the file under another name. */
  bytes: z.number().optional(),
  /** Taken off the editor's list. */
  cleared: z.boolean().optional(),
});

export type Anchor = z.infer<typeof anchorShape>;

/** Records of one kind. Saving one replaces the like record of its file. */
export interface AnchoredStore<T extends Anchor> {
  /** Those of the files under these real paths, cleared ones too. */
  under(folders: readonly string[]): { records: T[]; unreadable: number };
  save(record: T): void;
}

/** A record beside its file as that is now, unsaved edits included. */
export interface Placed<T> {
  record: T;
  /** Absolute, as its root spells it. */
  file: string;
  /** Relative to that root. */
  path: string;
  lines: string[];
  stale: boolean;
  /** Undefined for a record without `lines`. */
  follow?: (line: number) => FollowedLine;
}

export const sourceDigest = (text: string): string => lastingDigest(text);

const lineDigests = (lines: readonly string[]): string[] =>
  lines.map((line) => createHash('sha256').update(line.trim()).digest('base64url').slice(0, 6));

/** The file may be gone by now, since a model takes its time. So only the snapshot is asked about it. */
export function anchorOf({ root }: Snapshot, file: IndexedFile, text: string): Anchor {
  return {
    savedAt: new Date().toISOString(),
    file: realPath(path.join(realPath(root), file.path)),
    source: sourceDigest(text),
    lines: lineDigests(splitLines(text)).join(' '),
    bytes: file.overlay === undefined ? sizeIn(file.stamp) : Buffer.byteLength(text),
  };
}

function move<T extends Anchor>(store: AnchoredStore<T>, record: T, file: string): T {
  store.save({ ...record, file });
  store.save({ ...record, cleared: true });
  return { ...record, file };
}

/** Moves the records of a file, or of all the files in a folder, after it was renamed. */
export function moveRecords<T extends Anchor>(store: AnchoredStore<T>, from: string, to: string): void {
  for (const record of store.under([from]).records) {
    if (!record.cleared) move(store, record, path.join(to, path.relative(from, record.file)));
  }
}

/** Where the text of a file that is gone stands now, as after `git mv`. */
function successorOf({ bytes, source }: Anchor, snapshot: Snapshot): string | undefined {
  for (const file of bytes ? snapshot.files.values() : []) {
    const absolute = path.join(snapshot.root, file.path);
    // The listing may be older than the file's removal.
    const isCandidate = sizeIn(file.stamp) === bytes && fs.existsSync(absolute);
    if (isCandidate && sourceDigest(snapshot.text(file).text ?? '') === source) return realPath(absolute);
  }
  return undefined;
}

/** The listed records whose files are in the roots, and follows those whose files were renamed. */
export function placeRecords<T extends Anchor>(
  workspace: Workspace,
  store: AnchoredStore<T>,
): { placed: Placed<T>[]; unreadable: number } {
  const { records, unreadable } = store.under(workspace.roots.map(realPath));
  const listed = records.filter(({ cleared }) => !cleared);
  const placed = workspace.roots.flatMap((root) => {
    const realRoot = realPath(root);
    const spelled = ({ file }: Anchor): string => path.join(root, path.relative(realRoot, file));
    const present = (record: T): T | [] => {
      if (fs.existsSync(record.file)) return record;
      const successor = successorOf(record, workspace.snapshot(root, { reuseListing: true }));
      return successor && !listed.some(({ file }) => file === successor) ? move(store, record, successor) : [];
    };
    const own = (fs.existsSync(root) ? listed : [])
      .filter((record) => isInside(realRoot, record.file) && workspace.rootOf(spelled(record)) === root)
      .flatMap(present);
    if (own.length === 0) return [];
    const snapshot = workspace.snapshot(root, { wanted: own.map(spelled), reuseListing: true });
    return own.flatMap((record): Placed<T> | [] => {
      const file = spelled(record);
      const indexed = snapshot.files.get(relativePath(root, file));
      const text = indexed && snapshot.text(indexed).text;
      if (!indexed || text === undefined) return [];
      const lines = splitLines(text);
      const stale = record.source !== sourceDigest(text);
      const before = record.lines?.split(' ');
      const follow = before && followLines(before, stale ? lineDigests(lines) : before);
      return { record, file, path: indexed.path, lines, stale, follow };
    });
  });
  return { placed, unreadable };
}
