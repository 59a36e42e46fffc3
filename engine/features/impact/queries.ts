import path from 'node:path';
import { InputError } from '../../base/errors';
import { comparePaths } from '../../base/paths';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { isExample } from '../../project/examples';
import { importGraphOf } from '../../semantics/modules/graph';
import { callGraphOf } from '../../semantics/symbols/graph';
import type { Issue } from '../../semantics/modules/model';
import type { CallEdge, CallGraph, Definition, EdgeKind, Via } from '../../semantics/symbols/model';
import type { IndexedFile } from '../../store/indexed-file';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { locateOpenFile } from '../findings';
import { fileRisk, functionRisk, rounded } from '../ranking';

// Paths here are absolute, in both directions.

interface Place {
  file: string;
  line: number;
}

export interface SymbolName extends Place {
  name: string;
}

/** A symbol, or a whole file when it has no name. */
export interface ImpactNode extends Place {
  name?: string;
  /** What people call the top level of a component's file. */
  component?: string;
  /** The density of the function, or of its file for what is not one. Undefined if the file does not parse. */
  score?: number;
  test: boolean;
}

export interface Link {
  node: ImpactNode;
  /** The call or import that makes the link. */
  at: Place;
  kind: EdgeKind | 'imports' | 'imports types';
  /** All the lines of `at.file` that make it. */
  lines: number[];
  hops: number;
  dispatch?: true;
  via?: Via;
}

export interface Links {
  links: Link[];
  omitted: number;
  /** Places that use the name and could not be resolved. */
  possible: Place[];
  /** Why there may be more, in words. */
  gaps: string[];
}

export type Direction = 'in' | 'out' | 'tests';

const MAX_LINKS = 200;
const MAX_POSSIBLE = 30;
const MAX_TEST_HOPS = 8;

const placeIn = ({ root }: Snapshot, file: string, line: number): Place => ({ file: path.join(root, file), line });

const isTestFile = ({ files, settings }: Snapshot, file: string): boolean =>
  !!files.get(file)?.test && !isExample(file, settings);

function nodeOf(snapshot: Snapshot, { file, line, name, component, id }: Place & Partial<Definition>): ImpactNode {
  const indexed = snapshot.files.get(file);
  const own = name && indexed?.facts('functions')?.find((facts) => facts.id === id);
  const summary = indexed?.summary?.error ? undefined : indexed?.summary;
  const risk = summary && (own ? functionRisk(own.metrics) : fileRisk(summary.metrics));
  return {
    ...placeIn(snapshot, file, line),
    name,
    component,
    score: risk && rounded(risk.riskDensity),
    test: isTestFile(snapshot, file),
  };
}

function loadFunctions(snapshot: Snapshot, definitions: readonly Definition[], task: Task): Promise<void> {
  return snapshot.load(new Set(definitions.flatMap(({ file }) => snapshot.files.get(file) ?? [])), ['functions'], task);
}

/** What an import of a file must spell. An index file can be imported as `.`. */
const stemOf = (file: string): string =>
  path.posix
    .basename(file)
    .replace(/\..*$/, '')
    .replace(/^index$/, '');

/** What a use of a definition must spell, unless it is imported under another name. */
const wordFor = ({ name, file }: Definition): string =>
  /^[\w$.]+$/.test(name) && name !== 'default'
    ? (name
        .replace(/\.constructor$/, '')
        .split('.')
        .at(-1) ?? '')
    : stemOf(file);

/** The files that were not read in full and could use `word`: those that hold it, and those whose text is unknown. */
function unread(snapshot: Snapshot, all: readonly Issue[], word: string): string[] {
  const issues = all.filter(({ file }) => {
    const indexed = snapshot.files.get(file);
    return (indexed && snapshot.text(indexed).text?.includes(word)) ?? true;
  });
  const [first] = issues;
  return first
    ? [`${plural(issues.length, 'file')} could not be read in full, such as ${first.file}: ${first.reason}`]
    : [];
}

/** The node of a symbol, or without one, of the file. */
async function subjectOf(
  snapshot: Snapshot,
  file: IndexedFile,
  symbol: Definition | undefined,
  task: Task,
): Promise<ImpactNode> {
  await Promise.all([snapshot.load([file], [], task), loadFunctions(snapshot, symbol ? [symbol] : [], task)]);
  return nodeOf(snapshot, symbol ?? { file: file.path, line: 1 });
}

/** What Show Impact is about: the symbols named at a place or around it, and else the file. */
export async function impactSubjects(
  { file: name, line, word }: { file: string; line?: number; word?: string },
  workspace: Workspace,
  task: Task,
): Promise<ImpactNode[]> {
  const { snapshot, file } = locateOpenFile({ file: name }, workspace);
  const found = line === undefined ? [] : (await callGraphOf(snapshot, task)).definitionsAt(file.path, line, word);
  const symbols = found.filter((definition) => definition.name !== '<module>');
  return Promise.all((symbols.length > 0 ? symbols : [undefined]).map((one) => subjectOf(snapshot, file, one, task)));
}

function findAgain(graph: CallGraph, file: string, { name, line }: SymbolName): Definition {
  const found = graph.nearest(file, name, line);
  if (!found) throw new InputError(`${name} is no longer in ${file}.`);
  return found;
}

/** A node of an earlier answer, with the line and score that it has now. */
export async function currentImpactNode(node: ImpactNode, workspace: Workspace, task: Task): Promise<ImpactNode> {
  const { snapshot, file } = locateOpenFile(node, workspace);
  const { name } = node;
  const symbol =
    name === undefined ? undefined : findAgain(await callGraphOf(snapshot, task), file.path, { ...node, name });
  return subjectOf(snapshot, file, symbol, task);
}

async function symbolLinks(
  snapshot: Snapshot,
  file: string,
  symbol: SymbolName,
  direction: Direction,
  task: Task,
): Promise<Links> {
  const graph = await callGraphOf(snapshot, task);
  const start = findAgain(graph, file, symbol);
  const isTest = (definition: Definition): boolean => isTestFile(snapshot, definition.file);
  const runs = ({ kind }: CallEdge): boolean => kind !== 'type_ref';
  const reached =
    direction === 'tests'
      ? graph.reach([start], 'callers', MAX_TEST_HOPS, runs).filter(({ definition }) => isTest(definition))
      : graph.reach([start], direction === 'in' ? 'callers' : 'callees', 1);
  const shown = reached
    .sort((a, b) => a.depth - b.depth || Number(isTest(a.definition)) - Number(isTest(b.definition)))
    .slice(0, MAX_LINKS);
  await loadFunctions(
    snapshot,
    shown.map(({ definition }) => definition),
    task,
  );

  const possible = direction === 'in' ? graph.possibleCallers(start) : [];
  const unresolved = direction === 'out' ? graph.unresolvedCalls(start) : 0;
  const gaps = direction === 'out' ? [] : unread(snapshot, graph.issues, wordFor(start));
  if (direction !== 'out' && start.hiddenCallers)
    gaps.push('It is decorated, so a framework may call it in ways that are not shown.');
  if (unresolved > 0) gaps.push(`${plural(unresolved, 'call')} could not be resolved.`);
  if (possible.length > MAX_POSSIBLE) gaps.push(`${MAX_POSSIBLE} of ${possible.length} possible callers are listed.`);
  return {
    links: shown.map(({ definition, depth, edge }) => ({
      node: nodeOf(snapshot, definition),
      at: placeIn(snapshot, edge.from.file, edge.lines[0] ?? edge.from.line),
      kind: edge.kind,
      lines: [...new Set(edge.lines)],
      hops: depth,
      dispatch: edge.dispatch,
      via: edge.via,
    })),
    omitted: reached.length - shown.length,
    possible: possible.slice(0, MAX_POSSIBLE).map((place) => placeIn(snapshot, place.file, place.line)),
    gaps,
  };
}

async function fileLinks(snapshot: Snapshot, file: string, direction: Direction, task: Task): Promise<Links> {
  const graph = await importGraphOf(snapshot, task);
  const isTest = (other: string): boolean => isTestFile(snapshot, other);
  const neighbors =
    direction === 'tests'
      ? graph.neighbors(file, 'dependents', MAX_TEST_HOPS, true).filter((neighbor) => isTest(neighbor.file))
      : graph.neighbors(file, direction === 'in' ? 'dependents' : 'dependencies', 1);
  const shown = neighbors
    .sort((a, b) => a.via.length - b.via.length || +isTest(a.file) - +isTest(b.file) || comparePaths(a.file, b.file))
    .slice(0, MAX_LINKS);
  await snapshot.load(
    shown.flatMap((neighbor) => snapshot.files.get(neighbor.file) ?? []),
    [],
    task,
  );
  const unresolved = graph
    .unresolvedIn(file)
    .slice(0, MAX_LINKS)
    .map(({ line, specifier = 'An import', reason }) => `${specifier} on line ${line} is unresolved: ${reason}`);
  return {
    links: shown.flatMap(({ file: other, via }) =>
      via.slice(0, 1).map((edge): Link => ({
        node: nodeOf(snapshot, { file: other, line: 1 }),
        at: placeIn(snapshot, edge.from, edge.line),
        kind: edge.typeOnly ? 'imports types' : 'imports',
        lines: [edge.line],
        hops: via.length,
      })),
    ),
    omitted: neighbors.length - shown.length,
    possible: [],
    gaps: direction === 'out' ? unresolved : unread(snapshot, graph.issues, stemOf(file)),
  };
}

/** One hop in or out from a symbol or a file, or the tests that reach it, nearest first. */
export async function impactLinks(
  { node: { file: name, line, name: symbol }, direction }: { node: ImpactNode; direction: Direction },
  workspace: Workspace,
  task: Task,
): Promise<Links> {
  const { snapshot, file } = locateOpenFile({ file: name }, workspace);
  const links = await (symbol === undefined
    ? fileLinks(snapshot, file.path, direction, task)
    : symbolLinks(snapshot, file.path, { file: name, line, name: symbol }, direction, task));
  return { ...links, gaps: [...links.gaps, ...(direction === 'in' ? snapshot.warnings : [])] };
}

/** For a CodeLens. `complete` is false where there may be callers that no edge shows. */
export async function countCallers(
  symbol: SymbolName,
  workspace: Workspace,
  task: Task,
): Promise<{ callers: number; complete: boolean }> {
  const { snapshot, file } = locateOpenFile({ file: symbol.file, reuseListing: true }, workspace);
  const graph = await callGraphOf(snapshot, task);
  const definition = graph.nearest(file.path, symbol.name, symbol.line);
  if (!definition) return { callers: 0, complete: false };
  const hidden = definition.hiddenCallers ?? definition.callback ?? graph.entryPointsOf(definition)[0];
  return {
    callers: graph.callersOf(definition).length,
    complete: !hidden && graph.possibleCallers(definition).length === 0,
  };
}
