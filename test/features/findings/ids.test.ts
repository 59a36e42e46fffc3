import { expect, test } from 'vitest';
import { grade, withIds } from '../../../engine/features/findings';
import { openProject } from '../../support/tools';

async function idsIn(text: string, file = 'a.js'): Promise<string[]> {
  const { findings } = await openProject({ [file]: text }).call('analyze_file', { file });
  return findings.sort((a, b) => a.line - b.line).map(({ id }) => id);
}

const FIRST = `export function first(rows) {
  const total = 0;
  if (rows) total = rows.filter((row) => row.kind === 'a').length;
  if (rows) total = rows.filter((row) => row.kind === 'a').length;
  return total;
}
`;
const SECOND = FIRST.replace('first', 'second');

test("a detector's ids tell twins and files apart, and outlast shifted lines, a formatter and a twin's fix", async () => {
  const ids = await idsIn(FIRST + SECOND);
  expect(new Set([...ids, ...(await idsIn(FIRST, 'b.js'))]).size).toBe(6);
  const reformatted = (FIRST + SECOND)
    .replaceAll('(row) =>', 'row =>')
    .replaceAll("'a'", '"a"')
    .replaceAll(/if \(rows\) (.*);/g, 'if (rows) {\n$1\n}')
    .replaceAll('.filter', ' // why\n    .filter');
  expect(await idsIn(`// A heading\n\n${reformatted}`)).toEqual(ids);
  expect(await idsIn(FIRST.replace('const', 'let') + SECOND)).toEqual(ids.slice(2));
});

test("a model's id follows its line, whatever the reason and whichever twins are reported", () => {
  const idAt = (text: string, line: number, reason = 'one'): string | undefined =>
    withIds('a.js', [{ line, pattern: 'logic_error', reason }], text)[0]?.id;
  const text = FIRST + SECOND;
  expect(new Set([3, 4, 9, 10].map((line) => idAt(text, line))).size).toBe(4);
  expect(idAt(`\n${SECOND}`, 5, 'other words')).toBe(idAt(text, 10));
});

test.each([
  [0.8, undefined, 1, 'failure', 0.8],
  [0.55, undefined, 1, 'lead', 0.55],
  [0.55, 'failure', 1, 'lead', 0.55],
  [0.9, 'failure', 0.5, 'lead', 0.5],
  [0.9, 'contradiction', 1, 'contradiction', 0.65],
  [0.55, 'contradiction', 1, 'contradiction', 0.55],
  [0.55, 'contradiction', 0.5, 'lead', 0.5],
] as const)('a score of %s, stated as %s and limited to %s, is a %s', (given, stated, limit, tier, score) => {
  expect(grade(given, stated, limit)).toEqual({ tier, score, actionable: tier === 'failure' });
});
