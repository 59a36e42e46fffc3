import path from 'node:path';
import { z } from 'zod';
import { comparePaths, isInside, realPath } from '../../base/paths';
import type { Workspace } from '../../store/workspace';
import { lastingDigest, Shelf } from '../predict';
import { editSchema, resultSchema, type Result } from './result';

// docs/reproduce.md gives the format.

const recordSchema = z.object({
  savedAt: z.string(),
  /** Absolute, with links resolved. */
  file: z.string(),
  line: z.number(),
  claim: z.string(),
  /** Of the finding, where one is known. */
  id: z.string().optional(),
  /** Who wrote the script. */
  author: z.enum(['model', 'caller']),
  /** A digest of the file under review and of each edited one, as they were run, by their paths in the project. */
  sources: z.record(z.string(), z.string()),
  edits: z.array(editSchema),
  result: resultSchema,
});

export type Reproduction = z.infer<typeof recordSchema>;

const shelf = new Shelf('reproductions', recordSchema);

/** A caller's own script has a place of its own, so that it never replaces what a model was paid for. */
const keyOf = ({ file, line, claim, author }: Pick<Reproduction, 'file' | 'line' | 'claim' | 'author'>): string =>
  `${lastingDigest(file)}-${lastingDigest(String(line), claim)}-${author}`;

export const saveReproduction = (record: Reproduction): void => shelf.write(keyOf(record), record);

export const savedReproduction = (key: Parameters<typeof keyOf>[0]): Reproduction | undefined => shelf.read(keyOf(key));

/** True once one of its files, unsaved edits included, is no longer the text that was run. */
export function isStale(workspace: Workspace, root: string, { sources }: Reproduction): boolean {
  const wanted = Object.keys(sources).map((file) => path.join(root, file));
  const snapshot = workspace.snapshot(root, { wanted, reuseListing: true });
  return Object.entries(sources).some(([file, digest]) => {
    const indexed = snapshot.files.get(file);
    return !indexed || lastingDigest(snapshot.text(indexed).text ?? '') !== digest;
  });
}

export interface ReproductionRow
  extends Pick<Reproduction, 'file' | 'line' | 'claim' | 'id'>, Pick<Result, 'status' | 'confirmed'> {
  stale: boolean;
}

/** The saved results for one root, newest first. */
export function listReproductions(workspace: Workspace, root: string): ReproductionRow[] {
  const realRoot = realPath(root);
  return shelf
    .all()
    .records.filter(({ file }) => isInside(realRoot, file))
    .sort((a, b) => comparePaths(b.savedAt, a.savedAt))
    .map((record) => {
      const { line, claim, id, result } = record;
      const file = path.join(root, path.relative(realRoot, record.file));
      return {
        file,
        line,
        claim,
        id,
        status: result.status,
        confirmed: result.confirmed,
        stale: isStale(workspace, root, record),
      };
    });
}
