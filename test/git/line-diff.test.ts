import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffTexts, oldLineNumbers } from '../../engine/git/line-diff';
import { makeProject } from '../support/project';

const text = (list: string[]) => list.map((line) => `${line}\n`).join('');
const documented = (name: string) => `/**\n * ${name}\n */\nfunction ${name}() {\n  run();\n}\n\n`;
const block = (name: string) => `  if (${name}) {\n    run();\n  }\n`;
const numbered = (name: string, count: number) => text(Array.from({ length: count }, (_, i) => name + i));

test.each([
  ['a function between two others', ['a', 'c'].map(documented).join(''), ['a', 'b', 'c'].map(documented).join('')],
  ['a removed block', ['a', 'b', 'c'].map(block).join(''), ['a', 'c'].map(block).join('')],
  [
    'a rewrite around a blank line',
    `${numbered('a', 5)}\n${numbered('b', 5)}k${'\n'.repeat(9)}`,
    `${numbered('c', 5)}\n${numbered('d', 5)}k${'\n'.repeat(9)}`,
  ],
  ['near and far edits', numbered('a', 30), numbered('a', 30).replace(/^a(2|9|17)$/gm, 'b')],
  ['a lost last line end', 'a\nb\n', 'a\nb'],
  ['a new file', '', 'a\n'],
])('%s gives the hunks of git', (_, before, after) => {
  const cwd = makeProject({ before, after });
  const { stdout } = spawnSync('git', ['diff', '--no-index', 'before', 'after'], { cwd, encoding: 'utf8' });
  const hunks = stdout.split(/^@@.*\n/m).slice(1);
  expect(diffTexts(before, after, 3).map(({ rows }) => rows)).toEqual(hunks.map((hunk) => hunk.match(/^[ +-].*/gm)));
});

test('a line that a diff keeps maps to the same text, and every other line is added', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', '', '  c', '}'), { maxLength: 30, size: 'max' });
  const property = fc.property(lines, lines, fc.constantFrom(0, 3), (before, after, context) => {
    const hunks = diffTexts(text(before), text(after), context);
    const olds = oldLineNumbers(hunks, after.length);
    for (const [i, old] of olds.entries()) if (old > 0) expect(before[old - 1]).toBe(after[i]);
    const added = hunks.flatMap(({ rows }) => rows.filter((row) => row[0] === '+').map((row) => row.slice(1)));
    expect(after.filter((_, i) => olds[i] === 0)).toEqual(added);
    for (const { oldLine, rows } of hunks) {
      const old = rows.filter((row) => row[0] !== '+').map((row) => row.slice(1));
      expect(old).toEqual(before.slice(oldLine - 1, oldLine - 1 + old.length));
    }
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test('a huge stretch in another order is replaced whole', () => {
  const lines = Array.from({ length: 100_000 }, (_, i) => `line ${i}`);
  const hunks = diffTexts(text(['top', ...lines]), text(['top', ...lines.reverse()]), 0);
  expect(hunks.map(({ newLine, rows }) => [newLine, rows.length])).toEqual([[2, 200_000]]);
});
