import fs from 'node:fs';
import path from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { normalizeText } from '../../base/decode';
import { badArgument, type InputError } from '../../base/errors';
import { leadsOutside, relativePath } from '../../base/paths';
import type { Snapshot } from '../../store/snapshot';
import type { Edit } from './result';

export interface EditedFile {
  /** Relative to the project. */
  file: string;
  before: string;
  after: string;
}

/** Applies edits in memory, in order. Throws an `InputError` for one that does not apply. */
export function applyEdits(snapshot: Snapshot, edits: readonly Edit[]): EditedFile[] {
  const edited = new Map<string, EditedFile>();
  for (const [i, edit] of edits.entries()) {
    const refuse = (cause: string, give: string): InputError =>
      badArgument('edits', `Edit ${i + 1}: ${cause}`, { give });
    const file = relativePath(snapshot.root, path.resolve(snapshot.root, edit.file));
    const indexed = snapshot.files.get(file);
    const before =
      indexed && !leadsOutside(snapshot.root, path.join(snapshot.root, file)) ? snapshot.text(indexed).text : undefined;
    if (before === undefined) throw refuse(`${edit.file} is not a source file of the project.`, 'a path from its root');
    const text = edited.get(file)?.after ?? before;
    const find = normalizeText(edit.find);
    const at = find === '' ? -1 : text.indexOf(find);
    const quoted = JSON.stringify(find.slice(0, 80));
    if (at < 0) throw refuse(`${quoted} is not in ${file}.`, 'the text exactly as it stands');
    if (text.includes(find, at + 1))
      throw refuse(`${quoted} is in ${file} more than once.`, 'more of the text around it');
    edited.set(file, {
      file,
      before,
      after: text.slice(0, at) + normalizeText(edit.replace) + text.slice(at + find.length),
    });
  }
  return [...edited.values()].filter(({ before, after }) => before !== after);
}

/** The engine's texts are normalised. A patch applies only if it has the byte order mark and line endings of the file. */
function asOnDisk(root: string, { file, before }: EditedFile): (text: string) => string {
  const absolute = path.join(root, file);
  const raw = fs.statSync(absolute, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(absolute, 'utf8') : before;
  const mark = raw.startsWith('\ufeff') ? '\ufeff' : '';
  return (text) => mark + (raw.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
}

export function patchOf(root: string, files: readonly EditedFile[]): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patches = files.map((each) => {
    const [before = '', after = ''] = [each.before, each.after].map(asOnDisk(root, each));
    return createTwoFilesPatch(`a/${each.file}`, `b/${each.file}`, before, after, undefined, undefined, options);
  });
  return patches.join('');
}
