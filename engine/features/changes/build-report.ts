import { comparePaths } from '../../base/paths';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { importGraphAround } from '../../semantics/modules/importers';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import { affectedFiles, sameOutwardFacts } from '../findings';
import { fileRisk, functionRisk, rounded } from '../ranking';
import { affectedCallers, changedDefinitions, withUsers } from './affected';
import { findBroken } from './broken';
import { BROKEN_PATTERNS } from './broken-uses';
import type { ChangeSet } from './change-set';
import { compare, filesAt } from './compare';
import { entryPointsReaching } from './entry-points';
import { firmFindings, newFindings } from './firm-findings';
import { pairFunctions } from './functions';
import type { PlacedFinding } from './new-findings';
import type { Pairing } from './pairing';
import { removedCalls } from './removed-calls';
import { removedTests } from './removed-tests';
import type { ChangeReport, FileReport, FunctionChange } from './report';
import { testCommand } from './tests/command';
import { dataUsers, testOfSnapshot } from './tests/data';
import { setupFiles } from './tests/setup';
import { testsToRun } from './tests/tests-to-run';
import type { PlacedFunction } from './version';

/** How many importers of the changed files are searched for findings that the change caused there. */
const MAX_IMPORTERS = 300;
const MAX_PROBLEMS = 5;

function riskOfFile(file: IndexedFile | undefined): number {
  return file?.summary ? rounded(fileRisk(file.summary.metrics).riskScore) : 0;
}

function riskOfFunction(snapshot: Snapshot, item: PlacedFunction | undefined): number {
  const functions = item && snapshot.files.get(item.file)?.facts('functions');
  const facts = functions?.find(({ id }) => id === item?.id);
  return facts ? rounded(functionRisk(facts.metrics).riskScore) : 0;
}

function functionChanges(base: Snapshot, now: Snapshot, pairing: Pairing<PlacedFunction>): [string, FunctionChange][] {
  const row = (
    { row: file, name, line }: PlacedFunction,
    change: FunctionChange['change'],
    { before, after }: { before?: PlacedFunction; after?: PlacedFunction },
    from?: string,
  ): [string, FunctionChange] => [
    file,
    { name, line, change, from, riskBefore: riskOfFunction(base, before), riskAfter: riskOfFunction(now, after) },
  ];
  return [
    ...pairing.pairs.flatMap((pair) => {
      const { before, after } = pair;
      const from = before.row !== after.row ? before.file : before.name !== after.name ? before.name : undefined;
      if (from === undefined && before.hash === after.hash) return [];
      return [row(after, from === undefined ? 'modified' : 'renamed', pair, from)];
    }),
    ...pairing.added.map((after) => row(after, 'added', { after })),
    ...pairing.gone.map((before) => row(before, 'deleted', { before })),
  ];
}

async function findingsOfChange(
  snapshot: Snapshot,
  base: Snapshot,
  changes: ChangeSet,
  task: Task,
): Promise<{ findings: PlacedFinding[]; warnings: string[] }> {
  const changed = new Set(changes.files.filter(({ problem }) => !problem).map(({ file }) => file));
  const imports = await importGraphAround(snapshot, [...changed], task);
  const importersOf = (file: string): string[] =>
    imports
      .importersOf(file)
      .map(({ from }) => from)
      .sort(comparePaths);
  const importers = new Set([...changed].flatMap(importersOf));
  const others = filesAt(snapshot, importers).filter(({ path, test }) => !test && !changed.has(path));
  // Tests are left out, as in `check`: they misuse code on purpose.
  const searched = [...filesAt(snapshot, changed).filter(({ test }) => !test), ...others.slice(0, MAX_IMPORTERS)];
  const paths = changes.files.map(({ file }) => file);
  const isContained = paths.every((path) => sameOutwardFacts(base.files.get(path), snapshot.files.get(path)));
  const affected = isContained ? await affectedFiles(snapshot, base, paths, task) : undefined;
  const { findings, problems, warnings } = await firmFindings(
    snapshot,
    searched.filter(({ path }) => affected?.has(path) ?? true),
    task,
  );
  const own = problems.filter(({ file }) => changed.has(file)).map(({ reason }) => reason);
  warnings.push(...own.slice(0, MAX_PROBLEMS));
  if (own.length > MAX_PROBLEMS)
    warnings.push(`The detectors had ${plural(own.length - MAX_PROBLEMS, 'more problem')}; faultline check lists all.`);
  if (others.length > MAX_IMPORTERS) {
    warnings.push(
      `Of ${plural(others.length, 'importing file')}, ${MAX_IMPORTERS} were searched for new findings; faultline check --base searches all.`,
    );
  }
  return { findings: await newFindings(findings, base, changes, task), warnings };
}

const rise = ({ riskBefore, riskAfter }: FunctionChange | FileReport): number => riskAfter - riskBefore;

/** What is wrong or lost comes before what merely grew, and production code before tests. */
function byImportance(a: FileReport, b: FileReport): number {
  const rank = (row: FileReport): number =>
    row.newFindings.length > 0
      ? 0
      : row.problem || row.removedCalls.length + row.removedTests.length > 0
        ? 1
        : row.test
          ? 3
          : 2;
  return rank(a) - rank(b) || rise(b) - rise(a) || b.riskAfter - a.riskAfter || comparePaths(a.file, b.file);
}

export async function reportChanges(snapshot: Snapshot, all: ChangeSet, task: Task): Promise<ChangeReport> {
  const { base, files, notAnalyzed, comparison, present, old } = await compare(snapshot, all, task);
  const warnings = [...snapshot.warnings, ...all.warnings];
  const nothing = {
    files: [],
    broken: [],
    findingsElsewhere: [],
    affected: [],
    entryPoints: [],
    tests: [],
    untested: [],
  };
  if (files.length + notAnalyzed.length === 0) return { ...nothing, notAnalyzed, warnings };
  const { lookup } = comparison.after;
  // The detectors go first, so that the parsers' memory and the graph's are not held at once.
  const found = await findingsOfChange(snapshot, base, { ...all, files }, task);
  // Asking for the dearer graph first lets one parse serve both.
  if (files.length > 0) await comparison.after.calls();
  const imports = await comparison.after.imports();
  const data = dataUsers(snapshot, imports, lookup, notAnalyzed);
  if (files.length + data.size === 0 && !notAnalyzed.some(testOfSnapshot)) return { ...nothing, notAnalyzed, warnings };

  const calls = await comparison.after.calls();
  const isTest = (file: string): boolean => snapshot.settings.isTest(file);
  const functions = await pairFunctions(comparison);
  const changed = await changedDefinitions(comparison, functions);
  const broken = await findBroken(comparison, functions);
  const stranded = await withUsers(comparison, broken);
  // That an import names a removed export says no more than its row in `broken` does.
  const removed = new Set(
    broken.flatMap(({ kind, usedAt }) => (kind === 'removed' ? usedAt.map(({ file, line }) => `${file}:${line}`) : [])),
  );
  const findings = found.findings.filter(
    ({ file, finding }) => finding.pattern !== BROKEN_PATTERNS.removed || !removed.has(`${file}:${finding.line}`),
  );

  const rows = new Map<string, FileReport>();
  for (const row of files) {
    const { file, change, from, problem } = row;
    rows.set(file, {
      file,
      change,
      from,
      test: isTest(file) || undefined,
      riskBefore: riskOfFile(old(row)),
      riskAfter: riskOfFile(present(row)),
      problem: problem && `The file ${problem}.`,
      functions: [],
      newFindings: [],
      removedCalls: [],
      removedTests: [],
    });
  }
  const sortedFunctions = functionChanges(base, snapshot, functions).sort(
    ([, a], [, b]) => rise(b) - rise(a) || b.riskAfter - a.riskAfter || a.line - b.line,
  );
  for (const [file, change] of sortedFunctions) rows.get(file)?.functions.push(change);
  for (const { file, finding } of findings) rows.get(file)?.newFindings.push(finding);
  for (const { file, ...call } of await removedCalls(comparison, functions, isTest))
    rows.get(file)?.removedCalls.push(call);
  for (const { file, title } of await removedTests(comparison))
    if (isTest(file)) rows.get(file)?.removedTests.push(title);

  const uncompared = files.length - comparison.files.length;
  if (uncompared > 0)
    warnings.push(`${plural(uncompared, 'changed file')} could not be compared; each has its problem.`);
  const unread = [...new Set(calls.issues.map(({ file }) => file))].filter((file) => !rows.get(file)?.problem);
  if (unread.length > 0)
    warnings.push(
      `Callers and tests may be missing: ${plural(unread.length, 'file')} could not be read in full, such as ${unread[0]}.`,
    );
  const existing = files.filter((row) => present(row) && present(row)?.dialect !== 'dts').map(({ file }) => file);
  const setups = setupFiles(snapshot, lookup);
  const tests = testsToRun({
    snapshot,
    imports,
    calls,
    files: existing,
    changed,
    broken: stranded,
    others: notAnalyzed,
    data,
    setups,
  });
  return {
    files: [...rows.values()].sort(byImportance),
    broken,
    findingsElsewhere: findings.flatMap(({ file, finding }) => (rows.has(file) ? [] : [{ file, ...finding }])),
    affected: affectedCallers(calls, changed, stranded, isTest),
    entryPoints: entryPointsReaching(snapshot, calls, lookup, [...changed, ...stranded.flatMap(({ users }) => users)]),
    ...tests,
    testCommand: testCommand(
      snapshot,
      imports,
      tests.tests.map(({ file }) => file),
    ),
    notAnalyzed,
    warnings: [...warnings, ...found.warnings],
  };
}
