import type { MapFile, MapFinding, MapFunction, Subject } from '../engine/features/map/model';
import type { Metric } from './messages';
import type { Project } from './project';
import { count, folderName, METRIC_NAMES, score } from './wording';

/** Anything that has a tile. An `owner` is a class or an object; `rest` is a file's code outside its functions. */
export interface Item {
  id: string;
  kind: 'folder' | 'file' | 'owner' | 'function' | 'rest';
  name: string;
  /** Where it is, for display. */
  location: string;
  lines: number;
  /** Decides its area. */
  weight: number;
  /** In the chosen metric. A group has its highest. */
  score?: number;
  findingCount: number;
  leaves: number;
  children?: Item[];
  subject?: Subject;
  facts?: Pick<MapFile, 'density' | 'priority' | 'signals' | 'history'>;
  findings?: MapFinding[];
  problem?: string;
  test?: true;
  tooling?: true;
}

export interface Lens {
  metric: Metric;
  filter: string;
  onlyFindings: boolean;
}

/** A file that could not be read has no known length, and still needs a tile large enough to notice. */
const UNREAD_WEIGHT = 40;

/** Every word must occur, except those after a minus, which must not. */
function matcher(filter: string): (text: string) => boolean {
  const words = filter.toLowerCase().match(/-?[^\s-]\S*/g) ?? [];
  if (words.length === 0) return () => true;
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => (word.startsWith('-') ? !lower.includes(word.slice(1)) : lower.includes(word)));
  };
}

function group(id: string, kind: Item['kind'], name: string, location: string): Item & { children: Item[] } {
  return { id, kind, name, location, lines: 0, weight: 0, findingCount: 0, leaves: 0, children: [] };
}

/** Adds up a group from its leaves, and draws a folder that holds only one folder as a single `a/b`. */
function total(item: Item, isTop = false): Item {
  if (!item.children) return item;
  const children = item.children.map((child) => total(child));
  const [only] = children;
  if (!isTop && children.length === 1 && only?.kind === 'folder') return { ...only, name: `${item.name}/${only.name}` };
  for (const child of children) {
    item.lines += child.lines;
    item.weight += child.weight;
    item.findingCount += child.findingCount;
    item.leaves += child.leaves;
    if (child.score !== undefined) item.score = Math.max(item.score ?? 0, child.score);
  }
  item.children = children.sort((a, b) => b.weight - a.weight || (a.id < b.id ? -1 : 1));
  return item;
}

export function fileItem(project: Project, file: MapFile, metric: Metric): Item {
  return {
    id: file.id,
    kind: 'file',
    name: project.nameOf(file.id),
    location: project.pathOf(file.id),
    lines: file.lines,
    weight: file.lines || (file.problem ? UNREAD_WEIGHT : 1),
    score: file[metric] ?? file.density,
    findingCount: file.findings?.length ?? 0,
    leaves: 1,
    subject: project.placeOf(file.id),
    facts: file,
    findings: file.findings,
    problem: file.problem,
    test: file.test,
    tooling: file.tooling,
  };
}

export function folderTree(project: Project, id: string, { metric, filter, onlyFindings }: Lens): Item {
  const folders = new Map<string, Item & { children: Item[] }>();
  const folder = (at: string): Item & { children: Item[] } => {
    let known = folders.get(at);
    if (!known) {
      folders.set(at, (known = group(at, 'folder', project.nameOf(at), project.pathOf(at))));
      if (at !== id) folder(folderName(at)).children.push(known);
    }
    return known;
  };
  const matches = matcher(filter);
  for (const file of project.filesIn(id)) {
    if (onlyFindings && !file.findings) continue;
    const item = fileItem(project, file, metric);
    if (matches(item.location)) folder(folderName(file.id)).children.push(item);
  }
  return total(folder(id), true);
}

export const functionId = (fileId: string, name: string, line = 0): string => `${fileId}\n${name}\n${line}`;

/** A file's functions and the rest of it. A finding belongs to the innermost function around it. */
export function functionItems(file: Item, functions: MapFunction[]): Item[] {
  const innermostFirst = functions.toSorted((a, b) => a.endLine - a.startLine - (b.endLine - b.startLine));
  const found = new Map<MapFunction | undefined, MapFinding[]>();
  for (const finding of file.findings ?? []) {
    const around = innermostFirst.find(
      ({ startLine, endLine }) => startLine <= finding.line && finding.line <= endLine,
    );
    found.set(around, [...(found.get(around) ?? []), finding]);
  }
  const leaf = (lines: number, findings?: MapFinding[]): Omit<Item, 'id' | 'kind' | 'name' | 'location'> => ({
    lines,
    weight: Math.max(lines, 1),
    findings,
    findingCount: findings?.length ?? 0,
    leaves: 1,
  });
  const items = functions.map((facts): Item => ({
    ...leaf(facts.lines, found.get(facts)),
    id: functionId(file.id, facts.name, facts.line),
    kind: 'function',
    name: facts.name,
    location: `${file.location}:${facts.line}`,
    score: facts.density,
    subject: file.subject && { ...file.subject, symbol: facts.name, line: facts.line },
    facts,
  }));
  const restLines = Math.max(0, file.lines - functions.reduce((sum, { lines }) => sum + lines, 0));
  if (restLines === 0 && !found.has(undefined) && items.length > 0) return items;
  const { id, location, subject } = file;
  const name = 'Outside functions';
  return [...items, { ...leaf(restLines, found.get(undefined)), id: `${id}\n`, kind: 'rest', name, location, subject }];
}

export function functionTree(file: Item, functions: MapFunction[], { filter, onlyFindings }: Lens): Item {
  const top = group(file.id, 'owner', file.name, file.location);
  const owners = new Map<string, Item & { children: Item[] }>();
  const matches = matcher(filter);
  for (const item of functionItems(file, functions)) {
    if ((onlyFindings && item.findingCount === 0) || !matches(`${file.location} ${item.name}`)) continue;
    const name = /^([^.("]+)\.[^("]+$/.exec(item.name)?.[1];
    if (name !== undefined && !owners.has(name)) {
      const owner = group(functionId(file.id, name), 'owner', name, file.location);
      owners.set(name, owner);
      top.children.push(owner);
    }
    (owners.get(name ?? '') ?? top).children.push(item);
  }
  return total(top, true);
}

export function leavesOf(item: Item, found: Item[] = []): Item[] {
  if (item.children) for (const child of item.children) leavesOf(child, found);
  else found.push(item);
  return found;
}

export const byScore = (a: Item, b: Item): number => (b.score ?? -1) - (a.score ?? -1) || (a.id < b.id ? -1 : 1);

/** How big a tile is, in words. */
export function sizeOf(item: Item): string {
  const lines = item.lines > 0 ? count(item.lines, 'line') : '';
  const parts = { folder: count(item.leaves, 'file'), owner: count(item.leaves, 'member') }[item.kind as string];
  return [parts, lines, item.test && 'test'].filter(Boolean).join(', ');
}

/** All that a tile shows by size, colour and marks, for a screen reader. */
export function spoken(item: Item, metric: Metric): string {
  const name = METRIC_NAMES[metric].toLowerCase();
  const highest = item.children ? 'highest ' : '';
  return [
    item.kind === 'folder' ? `${item.name}, folder` : item.name,
    item.score !== undefined && `${highest}${name} ${score(item.score)}`,
    sizeOf(item),
    item.findingCount > 0 && count(item.findingCount, 'finding'),
    item.problem,
  ]
    .filter(Boolean)
    .join(', ');
}
