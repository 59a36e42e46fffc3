import { pairUp, type Identity } from './pairing';
import type { TestCase } from './shape/facts';
import type { Comparison, Version } from './version';

type PlacedTest = TestCase & { file: string };

/** Where it was; in another suite; moved to another file; retitled; moved and edited. */
const IDENTITIES: Identity<PlacedTest>[] = [
  ({ file, suite, title, hash }) => [file, suite, title, hash],
  ({ file, suite, title }) => [file, suite, title],
  ({ title, hash }) => [title, hash],
  ({ file, title }) => [file, title],
  ({ file, hash }) => [file, hash],
  ({ suite, title }) => [suite, title],
];

async function testsIn(version: Version, rows: ReadonlyMap<string, string>): Promise<PlacedTest[]> {
  return [...(await version.shapes(rows.keys()))].flatMap(([file, { tests }]) =>
    tests.map((test) => ({ ...test, file: rows.get(file) ?? file })),
  );
}

/** Tests that ran at the base and no longer do: deleted, skipped, or shut out by an `only`. */
export async function removedTests({ before, after, files }: Comparison): Promise<{ file: string; title: string }[]> {
  const existed = files.filter(({ change }) => change !== 'added');
  const old = await testsIn(before, new Map(existed.map(({ file, from }) => [from ?? file, file])));
  const present = await testsIn(after, new Map(files.map(({ file }) => [file, file])));
  const stillRun = pairUp(old, present, IDENTITIES).pairs.filter((pair) => !pair.after.skipped);
  const kept = new Set(stillRun.map((pair) => pair.before));
  return old.filter((test) => !test.skipped && !kept.has(test));
}
