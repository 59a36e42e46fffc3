import path from 'node:path';
import { plural, type Direction, type ImpactNode, type Link, type Links, type Task } from '../../engine';
import { describeScore, formatScore, heatIcon } from '../shell/heat';
import { shortPlace, shownFolder, shownPath, type Place } from '../shell/navigation';
import { icon, noteRow, type Row } from '../shell/row-tree';
import type { Services } from '../shell/services';
import { dotted, lines } from '../shell/text';

const SECTIONS = {
  in: { symbol: 'Callers', file: 'Imported by' },
  out: { symbol: 'Callees', file: 'Imports' },
  tests: { symbol: 'Tests that reach it', file: 'Connected tests' },
} as const;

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

const isFile = (node: ImpactNode): boolean => node.name === undefined;

export const labelOf = ({ name, file }: ImpactNode): string => name ?? path.basename(file);

function nodeRow({ context }: Services, node: ImpactNode, ...details: (string | false | undefined)[]): Row {
  const { file, line, score } = node;
  return {
    key: `${file}:${node.name}`,
    label: labelOf(node),
    description: dotted(score === undefined ? 'no score' : formatScore(score), ...details),
    tooltip: lines(
      isFile(node) ? shownPath(file) : `${node.name} in ${shownPath(file)}:${line}`,
      score === undefined ? 'Its file could not be scored.' : `Risk density ${describeScore(score)}`,
    ),
    icon: node.test ? icon('beaker') : score === undefined ? icon('circle-slash') : heatIcon(context, score),
    kind: isFile(node) ? 'file' : 'symbol',
    place: isFile(node) ? { file } : { file, line },
  };
}

/** `trail` holds the rows above it, so that a cycle is shown once and not unrolled. */
function linkRow(services: Services, link: Link, direction: Direction, trail: readonly ImpactNode[]): Row {
  const { node, at, kind, uses, hops, dispatch } = link;
  const isCycle = trail.some(({ file, name }) => file === node.file && name === node.name);
  const where = isFile(node) ? shownFolder(node.file) : direction === 'out' ? path.basename(node.file) : shortPlace(at);
  const how = [
    KINDS[kind],
    dispatch && 'through an override',
    hops > 1 ? plural(hops, 'hop') : uses > 1 && plural(uses, 'use'),
  ];
  const next = async (): Promise<Row[]> => {
    const rows = linkRows(services, await services.engine.call('impactLinks', { node, direction }), direction, [
      ...trail,
      node,
    ]);
    return rows.length > 0 ? rows : [noteRow('None found')];
  };
  return {
    ...nodeRow(services, node, where, ...how, isCycle && 'cycle'),
    opens: at,
    children: direction === 'tests' || isCycle ? undefined : next,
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
  { links, omitted, possible, gaps }: Links,
  direction: Direction,
  trail: readonly ImpactNode[],
): Row[] {
  return [
    ...links.map((link) => linkRow(services, link, direction, trail)),
    ...(omitted > 0 ? [noteRow(`and ${omitted} more, not listed`)] : []),
    ...possible.map(possibleRow),
    ...gaps.map(noteRow),
  ];
}

/** A symbol or a file, with what leads to it, what it leads to, and its tests. */
export async function subjectRow(services: Services, node: ImpactNode, task: Task): Promise<Row> {
  const children: Row[] = [];
  for (const direction of ['in', 'out', 'tests'] as const) {
    const links = await services.engine.call('impactLinks', { node, direction }, task);
    const count = links.links.length + links.omitted;
    // The tests are found through the callers, whose gaps stand above already.
    const rows = linkRows(services, direction === 'tests' ? { ...links, gaps: [] } : links, direction, [node]);
    const label = SECTIONS[direction][isFile(node) ? 'file' : 'symbol'];
    children.push({ label, description: count > 0 ? String(count) : 'none found', children: rows, expanded: true });
  }
  const where = isFile(node) ? shownFolder(node.file) : shortPlace(node);
  return { ...nodeRow(services, node, where), children, expanded: true };
}
