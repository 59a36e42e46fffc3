import path from 'node:path';
import { plural, type Direction, type ImpactNode, type Link, type Links, type Task } from '../../engine';
import { entryPointRows } from '../shell/entry-point-rows';
import { describeScore, heatIcon } from '../shell/heat';
import { shortPlace, shownFolder, shownPath, type Place } from '../shell/navigation';
import { unmoved, type Follow } from '../shell/places';
import { cutRows, icon, noteRow, type Row } from '../shell/row-tree';
import type { Services } from '../shell/services';
import { testSection } from '../shell/test-rows';
import { dotted, lines, shownName } from '../shell/text';

const SECTIONS = {
  in: { symbol: 'Callers', file: 'Imported by' },
  out: { symbol: 'Callees', file: 'Imports' },
  tests: { symbol: 'Tests that reach it', file: 'Connected tests' },
} as const;

const NONE = {
  in: { symbol: 'No caller found', file: 'No importer found' },
  out: { symbol: "Calls nothing of the project's", file: "Imports nothing of the project's" },
};

/** A plain call or import needs no word. */
const KINDS: Partial<Record<Link['kind'], string>> = {
  instantiates: 'new',
  renders: 'JSX',
  references: 'as a value',
  type_ref: 'as a type',
  extends: 'extends',
  implements: 'implements',
  'imports types': 'types only',
};

const VIAS: Record<NonNullable<Link['via']>, string> = {
  template: 'in a template',
  http: 'over HTTP',
  rpc: 'over RPC',
  queue: 'through a queue',
  event: 'through an event',
  injection: 'injected',
  store: 'through a store',
};

/** With the way from its lines to those on screen. */
type Answer = Links & { follow: Follow };

async function linksOf(
  { engine, places }: Services,
  node: ImpactNode,
  direction: Direction,
  task?: Task,
): Promise<Answer> {
  const follow = places.now();
  return { ...(await engine.call('impactLinks', { node, direction }, task)), follow };
}

const isFile = (node: ImpactNode): boolean => node.name === undefined;

const isSame = (a: ImpactNode, b: ImpactNode): boolean => a.file === b.file && a.name === b.name;

export const labelOf = ({ name, component, file }: ImpactNode): string =>
  component ?? (name === undefined ? path.basename(file) : shownName(name));

function nodeRow({ context }: Services, node: ImpactNode, ...details: (string | false | undefined)[]): Row {
  const { file, line, score } = node;
  return {
    key: `${file}:${node.name}`,
    label: labelOf(node),
    description: dotted(...details),
    tooltip: lines(
      isFile(node) ? shownPath(file) : `${labelOf(node)} in ${shownPath(file)}`,
      score === undefined ? 'Its file could not be scored.' : `Risk density ${describeScore(score)}`,
    ),
    icon: node.test ? icon('beaker') : score === undefined ? icon('circle-slash') : heatIcon(context, score),
    kind: isFile(node) ? 'file' : 'symbol',
    place: isFile(node) ? { file } : { file, line },
  };
}

const useRow = (place: Place, isImport: boolean): Row => ({
  label: `${isImport ? 'Imported' : 'Used'} at ${shortPlace(place)}`,
  icon: icon('references'),
  place,
});

/** `trail` holds the rows above it, so that a cycle is shown once and not unrolled. */
function linkRow(
  services: Services,
  link: Link,
  follow: Follow,
  direction: Direction,
  trail: readonly ImpactNode[],
): Row {
  const { node, at, kind, lines: uses, hops, dispatch, via } = link;
  const isCycle = trail.some((above) => isSame(above, node));
  const where = isFile(node)
    ? shownFolder(node.file)
    : direction === 'out'
      ? shortPlace({ file: node.file })
      : shortPlace(at);
  const how = [
    via ? VIAS[via] : KINDS[kind],
    dispatch && 'through an override',
    hops > 1 ? plural(hops, 'hop') : uses.length > 1 && plural(uses.length, 'use'),
  ];
  // A click on a callee opens its definition, so its one call needs a row too.
  const listsUses = hops === 1 && (uses.length > 1 || direction === 'out');
  const useRows = (move: Follow): Row[] =>
    cutRows((listsUses ? uses : []).map((line) => useRow(move({ file: at.file, line }), isFile(node))));
  const next = async (): Promise<Row[]> => {
    // The tree follows these rows from this moment on, and the file may have been edited before it.
    const used = useRows(follow);
    const rows = linkRows(services, await linksOf(services, node, direction), direction, [...trail, node]);
    return [
      ...used,
      ...(rows.length > 0
        ? rows
        : [noteRow(NONE[direction === 'out' ? 'out' : 'in'][isFile(node) ? 'file' : 'symbol'])]),
    ];
  };
  return {
    ...nodeRow(services, node, where, ...how, isCycle && 'cycle'),
    opens: direction === 'out' ? undefined : at,
    children: direction === 'tests' || isCycle ? useRows(unmoved) : next,
  };
}

const possibleRow = (place: Place): Row => ({
  label: shortPlace(place),
  description: 'possible caller',
  tooltip: `${shownPath(place.file)} uses this name in a way that could not be resolved. It is a place to check.`,
  icon: icon('question'),
  place,
});

function linkRows(
  services: Services,
  { links, omitted, possible, gaps, follow }: Answer,
  direction: Direction,
  trail: readonly ImpactNode[],
): Row[] {
  return [
    ...links.map((link) => linkRow(services, link, follow, direction, trail)),
    ...(omitted > 0 ? [noteRow(`and ${omitted} more, not listed`)] : []),
    ...possible.map(possibleRow),
    ...gaps.map(noteRow),
  ];
}

/** A symbol or a file, with what leads to it, what it leads to, and its tests. */
export async function subjectRow(services: Services, node: ImpactNode, task: Task): Promise<Row> {
  const ask = (direction: Direction): Promise<Answer> => linksOf(services, node, direction, task);
  const [into, out, tests] = [await ask('in'), await ask('out'), await ask('tests')];
  const entries = await services.engine.call('entryPoints', node, task);
  const labelFor = (direction: Direction): string => SECTIONS[direction][isFile(node) ? 'file' : 'symbol'];
  const list = (direction: Direction, links: Answer, inTests = 0): Row => {
    const count = links.links.length + links.omitted;
    const possible = links.possible.length > 0 && `${links.possible.length} possible`;
    return {
      label: labelFor(direction),
      description: dotted(count > 0 && String(count), possible, inTests > 0 && `${inTests} in tests`) || 'none found',
      children: linkRows(services, links, direction, [node]),
      expanded: true,
    };
  };
  // A test has its row among the tests, whose gaps are those of the callers.
  const callers = into.links.filter((link) => !tests.links.some((test) => isSame(test.node, link.node)));
  const testRows = tests.links.map((link) => linkRow(services, link, tests.follow, 'tests', [node]));
  const children = [
    list('in', { ...into, links: callers }, into.links.length - callers.length),
    list('out', out),
    ...entryPointRows(entries.listed, entries.omitted),
    testRows.length > 0
      ? testSection(labelFor('tests'), testRows, tests.omitted)
      : list('tests', { ...tests, gaps: [] }),
  ];
  const where = isFile(node) ? shownFolder(node.file) : shortPlace(node);
  return { ...nodeRow(services, node, where), children, expanded: true };
}
