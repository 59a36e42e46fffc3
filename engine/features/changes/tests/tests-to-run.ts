import { isExample } from '../../../project/examples';
import { comparePaths } from '../../../base/paths';
import { plural } from '../../../base/plural';
import type { ImportGraph } from '../../../semantics/modules/model';
import type { CallGraph, Definition } from '../../../semantics/symbols/model';
import type { Snapshot } from '../../../store/snapshot';
import { runs, type Stranded } from '../affected';
import { isUnder, packageOf } from '../packages';
import { testOfSnapshot } from './data';
import { folderOf, hasTestSuffix, isInTestFolder, subjectOf, wordsOf } from './names';
import type { Setup } from './setup';

/** Past this many calls nearly every test reaches nearly everything, and imports say as much. */
const CALL_DEPTH = 4;

/** Kinds of link, nearest first. */
const SIBLING = 0;
const CALL = 1;
const EDITED = 2;
const IMPORT = 3;
const DATA = 4;
const SETUP = 5;

export interface TestSearch {
  imports: ImportGraph;
  calls: CallGraph;
  snapshot: Snapshot;
  /** The changed files that exist, tests included. */
  files: readonly string[];
  changed: readonly Definition[];
  broken: readonly Stranded[];
  /** The changed files that are not analysed, and for those that code loads, the files that do. */
  others: readonly string[];
  data: ReadonlyMap<string, readonly string[]>;
  setups: readonly Setup[];
}

interface KnownTests {
  runnable: ReadonlySet<string>;
  bySubject: ReadonlyMap<string, string[]>;
  sourcesBySubject: ReadonlyMap<string, string[]>;
}

interface Link {
  kind: number;
  distance: number;
  /** The changed file at its far end. */
  source: string;
  reason: string;
}

/** A test's nearest link. All its links count toward `weight`, and the near ones most. */
type WeightedLink = Link & { weight: number };

/** A file that a runner would run, as against a fixture or a helper. */
function isRunnable({ imports, calls, snapshot: { settings } }: TestSearch, file: string): boolean {
  if (!settings.isTest(file) || isExample(file, settings)) return false;
  if (hasTestSuffix(file)) return true;
  const definitions = calls.definitionsIn(file);
  if (definitions.some(({ name, callback }) => callback && /^[xf]?(?:it|test|describe|suite)\b/.test(name)))
    return true;
  return (
    isInTestFolder(file) && imports.importersOf(file).length === 0 && !definitions.some(({ exported }) => exported)
  );
}

/** For each file that imports one of `files` at run time, over any number of steps: how many, and its own first step. */
function importersOf(
  imports: ImportGraph,
  files: string[],
  dataUsers: readonly string[] = [],
): Map<string, { distance: number; through: string }> {
  const reached = new Map(files.map((file) => [file, { distance: 0, through: file }]));
  for (const user of dataUsers) reached.set(user, { distance: 1, through: user });
  for (const [through, { distance }] of reached) {
    for (const { from, typeOnly } of imports.importersOf(through))
      if (!typeOnly && !reached.has(from)) reached.set(from, { distance: distance + 1, through });
  }
  for (const file of files) reached.delete(file);
  return reached;
}

function* callLinks({ calls, changed }: TestSearch, source: string): Generator<[test: string, Link]> {
  const starts = changed.filter(({ file }) => file === source);
  const origins = new Map(starts.map((definition) => [definition, definition]));
  for (const { definition, depth, edge } of calls.reach(starts, 'callers', CALL_DEPTH, runs)) {
    const origin = origins.get(edge.to) ?? edge.to;
    origins.set(definition, origin);
    const use = `${origin.kind === 'variable' || origin.kind === 'enum' ? 'uses' : 'calls'} ${origin.name}`;
    const reason = depth === 1 ? use : `${use} through ${edge.to.name}`;
    yield [definition.file, { kind: CALL, distance: depth, source, reason }];
  }
}

/** What broke may be gone from both graphs, so its tests are found from the places that still use it. */
function* brokenLinks({ calls, imports }: TestSearch, row: Stranded): Generator<[test: string, Link]> {
  const { file: source, name } = row;
  const users = new Set(row.usedAt.map(({ file }) => file));
  for (const file of users) yield [file, { kind: CALL, distance: 0, source, reason: `uses ${name}, which broke` }];
  for (const { definition, depth, edge } of calls.reach(row.users, 'callers', CALL_DEPTH - 1, runs))
    yield [
      definition.file,
      { kind: CALL, distance: depth + 1, source, reason: `uses ${name} through ${edge.to.name}` },
    ];
  for (const [test, { distance, through }] of importersOf(imports, [...users]))
    yield [test, { kind: IMPORT, distance: distance + 1, source, reason: `imports ${source} through ${through}` }];
}

function groupBySubject(files: readonly string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const file of files) groups.set(subjectOf(file), [...(groups.get(subjectOf(file)) ?? []), file]);
  return groups;
}

/** Past a direct link, a test's name says more than its distance: a word that few tests share with the change says most. */
function nearestFirst(
  links: ReadonlyMap<string, WeightedLink>,
  changed: readonly Definition[],
): (Link & { file: string })[] {
  const changedWords = wordsOf(changed.map(({ name }) => name).join(' '));
  const named = [...links].map(([file, link]) => ({ file, ...link, words: [...wordsOf(file)] }));
  const counts = new Map<string, number>();
  for (const word of named.flatMap(({ words }) => words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const rows = named.map((row) => {
    const sourceWords = wordsOf(row.source);
    const shared = row.words.filter((word) => sourceWords.has(word) || changedWords.has(word));
    const affinity = shared.reduce((sum, word) => sum + Math.log((links.size + 1) / (counts.get(word) ?? 1)), 0);
    return { ...row, affinity, directness: Math.min(row.distance, 2) };
  });
  return rows.sort(
    (a, b) =>
      a.kind - b.kind ||
      a.directness - b.directness ||
      b.affinity - a.affinity ||
      a.distance - b.distance ||
      b.weight - a.weight ||
      comparePaths(a.file, b.file),
  );
}

/** Every link from a test to one changed file, which may be data. */
function* linksTo(search: TestSearch, known: KnownTests, source: string): Generator<[test: string, Link]> {
  const { snapshot, imports, data, setups } = search;
  const users = data.get(source);
  const importers = importersOf(imports, [source], users);
  const subject = subjectOf(source);
  const onlyOfItsName = known.sourcesBySubject.get(subject)?.length === 1;
  for (const test of users || snapshot.settings.isTest(source) ? [] : (known.bySubject.get(subject) ?? [])) {
    const beside = folderOf(test) === folderOf(source);
    const distance = importers.get(test)?.distance;
    // A namesake in another package tests that package's code, unless it loads this file.
    const mayBeItsTest = distance !== undefined || isUnder(packageOf(snapshot, test), source);
    if (beside || distance === 1 || (onlyOfItsName && mayBeItsTest))
      yield [test, { kind: SIBLING, distance: beside ? 0 : 1, source, reason: `is named after ${source}` }];
  }
  yield* callLinks(search, source);
  for (const [test, { distance, through }] of importers) {
    const others = distance > 2 ? ` and ${plural(distance - 2, 'other file')}` : '';
    const reason = distance === 1 ? `imports ${source}` : `imports ${source} through ${through}${others}`;
    yield [test, { kind: users ? DATA : IMPORT, distance, source, reason }];
  }
  for (const { file, folder } of setups.filter((setup) => setup.file === source || importers.has(setup.file))) {
    const reason = `is set up by ${file}${file === source ? '' : `, which loads ${source}`}`;
    for (const test of known.runnable)
      if (isUnder(folder, test)) yield [test, { kind: SETUP, distance: 1, source, reason }];
  }
}

export interface TestsToRun {
  tests: { file: string; reason: string }[];
  /** How many more are linked to a changed file whose own package has tests for it. */
  testsInOtherPackages?: number;
  untested: string[];
}

/** The tests that a change reaches, nearest first, and the changed production files that none reaches. */
export function testsToRun(search: TestSearch): TestsToRun {
  const { snapshot, imports, files, broken, data, others } = search;
  const isTest = (file: string): boolean => snapshot.settings.isTest(file);
  const runnable = new Set(imports.files.filter((file) => isRunnable(search, file)));
  const known = {
    runnable,
    bySubject: groupBySubject([...runnable]),
    sourcesBySubject: groupBySubject(imports.files.filter((file) => !isTest(file))),
  };
  const best = new Map<string, WeightedLink>();
  const tested = new Set<string>();
  const foreign = new Set<string>();

  const add = (test: string, link: Link): void => {
    if (!runnable.has(test)) return;
    tested.add(link.source);
    const old = best.get(test);
    const nearer = !old || (link.kind - old.kind || link.distance - old.distance) < 0;
    best.set(test, { ...(nearer ? link : old), weight: (old?.weight ?? 0) + 1 / (1 + link.distance) ** 2 });
  };

  for (const source of [...files, ...data.keys()]) {
    if (runnable.has(source)) {
      add(source, { kind: EDITED, distance: 0, source, reason: 'was changed' });
      continue;
    }
    const links = [...linksTo(search, known, source)].filter(([test]) => runnable.has(test));
    const home = packageOf(snapshot, source);
    const isOwn = (test: string): boolean => packageOf(snapshot, test) === home;
    const hasOwn = links.some(([test, { kind }]) => kind !== SETUP && isOwn(test));
    for (const [test, link] of links) {
      if (hasOwn && !isOwn(test)) foreign.add(test);
      else add(test, link);
    }
  }
  for (const source of others)
    add(testOfSnapshot(source) ?? '', { kind: EDITED, distance: 0, source, reason: `has its snapshot in ${source}` });
  for (const row of broken) for (const [test, link] of brokenLinks(search, row)) add(test, link);

  return {
    tests: nearestFirst(best, search.changed).map(({ file, reason }) => ({ file, reason })),
    testsInOtherPackages: [...foreign].filter((test) => !best.has(test)).length || undefined,
    untested: files.filter((file) => !isTest(file) && !tested.has(file)),
  };
}
