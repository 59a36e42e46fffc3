import path from 'node:path';
import { badArgument, InputError } from '../../base/errors';
import { leadsOutside } from '../../base/paths';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { findingsOf } from '../findings';
import { listVerdicts, splitLines } from '../predict';
import type { Subject } from './trial';

/** Throws unless the line exists and its project's code may be run. */
export function subjectAt(workspace: Workspace, name: string, line: number): Subject {
  if (!workspace.trusted)
    throw new InputError({
      kind: 'state',
      cause: "Reproducing runs the project's code, so it is off in an untrusted workspace.",
      waysOut: ['trust the workspace'],
    });
  const { snapshot, file } = workspace.locate(name);
  if (leadsOutside(snapshot.root, path.join(snapshot.root, file.path)))
    throw badArgument('file', `${file.path} is a link that leads outside the project.`, {
      give: 'a file of the project',
    });
  const { text, problem } = snapshot.text(file);
  if (text === undefined) throw badArgument('file', `${file.path} ${problem}.`);
  const lines = splitLines(text);
  const give = { give: 'the line that fails' };
  if (line > lines.length) throw badArgument('line', `${file.path} has only ${plural(lines.length, 'line')}.`, give);
  if (!lines[line - 1]?.trim()) throw badArgument('line', `Line ${line} of ${file.path} is blank.`, give);
  return { snapshot, file: file.path, line, text };
}

/** The finding on a line, a detector's or a saved prediction: the one with this reason, or else the strongest. */
export async function findingAt(
  workspace: Workspace,
  { snapshot, file, line }: Subject,
  claim: string | undefined,
  task: Task,
): Promise<{ id: string; reason: string } | undefined> {
  const indexed = snapshot.files.get(file);
  const local = (await findingsOf(snapshot, indexed ? [indexed] : [], task)).get(file)?.findings ?? [];
  const verdict = listVerdicts(workspace).verdicts.find((saved) => saved.file === path.join(snapshot.root, file));
  const predicted = verdict?.marks.filter(({ currentLine }) => currentLine === line) ?? [];
  return [...local.filter((finding) => finding.line === line), ...predicted]
    .sort((a, b) => b.score - a.score)
    .find(({ reason }) => claim === undefined || reason === claim);
}
