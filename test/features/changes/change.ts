import fs from 'node:fs';
import path from 'node:path';
import { commitAll, makeProject, writeFiles } from '../../support/project';
import { openFolder } from '../../support/tools';

/** A file given as null is deleted. */
export type Edits = Record<string, string | null>;

export function edit(root: string, edits: Edits) {
  for (const [file, text] of Object.entries(edits)) {
    if (text === null) fs.rmSync(path.join(root, file));
    else writeFiles(root, { [file]: text });
  }
}

/** A repository with one commit, and these edits in its work tree. */
export function changedProject(committed: Record<string, string>, edits: Edits = {}) {
  const root = makeProject(committed);
  commitAll(root);
  edit(root, edits);
  return openFolder(root);
}

export const analyze = (committed: Record<string, string>, edits: Edits, input = {}) =>
  changedProject(committed, edits).call('analyze_changes', input);

export const rowOf = (reply, file: string) => reply.files.find((row) => row.file === file);

/** A function with one firm finding: a name that nothing declares. */
export const faulty = (name: string, missing = 'missingTotal') =>
  `export function ${name}(order) {\n  const total = order.price * 2;\n  return total + ${missing};\n}\n`;
