import type { Task } from '../../base/task';
import type { Snapshot } from '../../store/snapshot';
import { BROKEN_USE, grade, withIds, type Pattern } from '../findings';
import { findBroken, type Broken } from './broken';
import type { ChangeSet } from './change-set';
import { compare } from './compare';
import { placeFindings } from './firm-findings';
import { pairFunctions } from './functions';
import type { PlacedFinding } from './new-findings';

const SCORE = 0.8;

export const BROKEN_PATTERNS: Record<Broken['kind'], Pattern> = {
  removed: 'undefined_name',
  parameters: 'type_mismatch',
  types: 'type_mismatch',
  async: 'async_misuse',
};

export const describeBroken = ({ name, file, what }: Pick<Broken, 'name' | 'file' | 'what'>): string =>
  `${name === file ? file : `${name} in ${file}`}: ${what}`;

/** Each use of what a change broke as a finding, unless the settings or an ignore comment silence it. */
export async function brokenUses(snapshot: Snapshot, changes: ChangeSet, task: Task): Promise<PlacedFinding[]> {
  const { comparison } = await compare(snapshot, changes, task);
  const rowsByUser = new Map<string, { row: Broken; line: number }[]>();
  for (const row of await findBroken(comparison, await pairFunctions(comparison))) {
    for (const { file, line } of row.usedAt) {
      const uses = rowsByUser.get(file) ?? [];
      rowsByUser.set(file, uses);
      uses.push({ row, line });
    }
  }
  const users = [...rowsByUser.keys()].flatMap((path) => snapshot.files.get(path) ?? []);
  await snapshot.load(users, ['functions', 'claims'], task);
  return users.flatMap((file) => {
    if (snapshot.settings.disabledIn(file.path).has(BROKEN_USE.name)) return [];
    const ignored = new Set(file.facts('claims')?.ignored);
    const findings = (rowsByUser.get(file.path) ?? []).map(({ row, line }) => ({
      detector: BROKEN_USE.name,
      pattern: BROKEN_PATTERNS[row.kind],
      line,
      // The argument's type may have been narrowed with the parameter's, which only the checker can tell.
      ...grade(SCORE, row.kind === 'types' ? 'lead' : 'failure'),
      reason: `This line still uses \`${row.name}\` as it was before the change (${row.what}).`,
      evidence: row.line === undefined ? [] : [{ file: row.file, line: row.line, note: row.what }],
      cause: describeBroken(row),
    }));
    const identified = withIds(file.path, findings, snapshot.text(file).text);
    return placeFindings(
      snapshot,
      file,
      identified.filter(({ line, detector }) => !ignored.has(`${line} ${detector}`)),
    );
  });
}
