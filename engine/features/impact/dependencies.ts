import { z } from 'zod';
import { plural } from '../../base/plural';
import type { Issue } from '../../semantics/modules/model';
import { callGraphOf, leastCallGraph } from '../../semantics/symbols/graph';
import { EDGE_KINDS, VIAS, type CallGraph, type Definition } from '../../semantics/symbols/model';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { Cuts, roomBeside, SIDE_LIST_ROOM } from '../../toolkit/fit';
import { directoryParameter, unlessEmpty, warningsField } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { Brief } from './brief';
import { partForCallers } from './callers-graph';
import { shownName } from './dependency-notes';
import { Survey, type Direction, type Row } from './survey';
import {
  folderOf,
  foldersOf,
  issueWarnings,
  nameParameter,
  nearNamesIn,
  presentRecords,
  scopeParameter,
  withGraphs,
  type Searched,
} from './symbol-search';
import { namesPattern, textOf } from './unread-callers';

const DIRECTIONS = {
  both: ['callers', 'callees'],
  callers: ['callers'],
  callees: ['callees'],
  incoming: ['callers'],
  outgoing: ['callees'],
} satisfies Record<string, Direction[]>;

const MAX_LINES = 5;
const MAX_POSSIBLE = 20;
const MAX_SECTIONS = 10;
const BRIEF_ROOM = 7000;
const MAX_BRIEF_ROOM = 26_000;
const BRIEF_POSSIBLE_ROOM = 1500;

const place = { file: z.string(), line: z.number() };

const recordSchema = z.object({
  name: z.string(),
  ...place,
  kind: z.enum(EDGE_KINDS),
  depth: z.number(),
  direction: z.enum(['callers', 'callees']),
  from: z.string(),
  at: z.object({ file: z.string(), lines: z.array(z.number()), total: z.number().optional() }),
  via: z.enum(VIAS).optional(),
  definition: z.object(place).optional(),
  serves: z.string().optional(),
  dispatch: z.literal(true).optional(),
  callback: z.literal(true).optional(),
});

function recordOf(
  { project, reached, way: direction, origin }: Row,
  withOrigin: boolean,
): z.output<typeof recordSchema> {
  const { spell, graph } = project;
  const { definition, depth, edge } = reached;
  const { lines } = edge;
  return {
    name: shownName(definition),
    file: spell(definition.file),
    line: definition.line,
    kind: edge.kind,
    depth,
    direction,
    from: shownName(direction === 'callers' ? edge.to : edge.from),
    at: {
      file: spell(edge.from.file),
      lines: lines.slice(0, MAX_LINES),
      total: lines.length > MAX_LINES ? lines.length : undefined,
    },
    via: edge.via,
    definition: withOrigin ? { file: spell(origin.file), line: origin.line } : undefined,
    serves: graph.entryPointsOf(definition)[0]?.name,
    dispatch: edge.dispatch,
    callback: definition.callback,
  };
}

interface Match {
  project: Searched;
  definitions: Definition[];
}

async function match(
  workspace: Workspace,
  symbol: string,
  graphOf: (snapshot: Snapshot) => Promise<CallGraph>,
  directory?: string,
  file?: string,
): Promise<Match[]> {
  if (file === undefined) {
    const projects = await withGraphs(foldersOf(workspace, directory), graphOf);
    const own = projects.map((project) => ({ project, definitions: project.graph.find(symbol) }));
    if (own.some(({ definitions }) => definitions.length > 0)) return own;
    return projects.map((project) => ({ project, definitions: [project.graph.findExternal(symbol) ?? []].flat() }));
  }
  const located = workspace.locate(file, directory);
  const { path } = located.file;
  return (await withGraphs([folderOf(located.snapshot)], graphOf)).map((project) => {
    const named = symbol === '<module>' ? project.graph.definitionsIn(path).slice(0, 1) : project.graph.find(symbol);
    return { project, definitions: named.filter((definition) => definition.file === path) };
  });
}

function unknownName(projects: Searched[], symbol: string, suggestions: string[], file?: string): string {
  const elsewhere = [
    ...new Set(projects.flatMap(({ graph }) => graph.find(symbol).map((definition) => definition.file))),
  ];
  if (elsewhere.length > 0)
    return `${file} defines no ${symbol}. It is defined in ${elsewhere.slice(0, 5).join(', ')}.`;
  const near = suggestions.length > 0 ? ` Near names: ${suggestions.join(', ')}.` : '';
  return `No symbol is named ${symbol}, so this says nothing about its callers.${near}`;
}

/** What could not be read, and may hold one of these definitions or a use of one. */
function bearingIssues(project: Searched, definitions: readonly Definition[]): Issue[] {
  const names = new RegExp(`\\b${namesPattern(definitions) ?? ''}`);
  const isSource = (file: string): boolean => project.snapshot.files.has(file) || !/\.(?:json|yaml)$/.test(file);
  return project.graph.issues.filter(({ file }) => {
    const text = isSource(file) ? textOf(project, file) : '';
    return text === undefined || (text !== '' && names.test(text));
  });
}

export const dependencies = defineTool({
  name: 'dependencies',
  title: 'Callers and callees of a symbol',
  description:
    'Lists who calls or uses a function, method, class or type, and what it calls, with the lines. Use it before changing one, with brief; ' +
    'scope "test" gives the tests that reach it. Unlike a text search it keeps namesakes apart, and follows templates, URLs and jobs.',
  input: z.object({
    symbol: nameParameter.describe('name, Owner.member, "POST /api/orders" or prisma.order.update.'),
    direction: z
      .enum(['callers', 'callees', 'both', 'incoming', 'outgoing'])
      .default('both')
      .describe('Which way to look.'),
    depth: z.int().min(1).max(5).default(2).describe('Hops.'),
    scope: scopeParameter,
    directory: directoryParameter,
    file: z.string().min(1).optional().describe('Picks among definitions that share the name.'),
    limit: z.int().min(1).max(500).optional().describe('Rows to return. Default: all that fit.'),
    brief: z.boolean().default(false).describe('Lines of text with the source of each call, in place of records.'),
  }),
  output: z.object({
    results: z.array(recordSchema),
    resultCount: z.number(),
    total: z.number(),
    truncated: z.boolean(),
    definitions: z.array(z.object({ name: z.string(), ...place })),
    unresolvedCalls: z.number(),
    possibleCallers: z.array(z.object(place)),
    suggestions: z.array(z.string()).optional(),
    warnings: warningsField,
    brief: z.string().optional(),
  }),
  async run({ symbol, direction, depth, scope, directory, file, limit, brief }, workspace, task) {
    const directions: Direction[] = DIRECTIONS[direction];
    // Which calls count as unresolved depends on the names of the whole project.
    const graphOf = (snapshot: Snapshot): Promise<CallGraph> =>
      directions.includes('callees')
        ? callGraphOf(snapshot, task)
        : leastCallGraph(snapshot, task, () => partForCallers(snapshot, symbol, depth, task));
    const matches = await match(workspace, symbol, graphOf, directory, file);
    const projects = matches.map(({ project }) => project);
    const survey = new Survey(depth, scope, task);
    for (const { project, definitions } of matches) {
      // Text has a section for each namesake, so one that calls two of them is in both.
      const groups = brief && definitions.length <= MAX_SECTIONS ? definitions.map((each) => [each]) : [definitions];
      for (const group of groups) for (const way of directions) await survey.add(project, group, way);
    }
    const { rows, unresolvedCalls, outOfScope } = survey;
    const possible = [...survey.possible.values()];

    const all = matches.flatMap(({ project, definitions }) =>
      definitions.map((each) => ({ name: shownName(each), file: project.spell(each.file), line: each.line })),
    );
    const found = all.filter((each) => each.file !== '');
    const suggestions = all.length === 0 ? nearNamesIn(projects, symbol) : undefined;
    const warnings = [...survey.notes];
    if (suggestions) warnings.push(unknownName(projects, symbol, suggestions, file));
    if (all.length > found.length) warnings.push(`The project does not define ${symbol}. These are its uses.`);
    if (found.length > 1)
      warnings.push(
        `${found.length} definitions share this name, and each is a start. Give file or Owner.member to pick one.`,
      );
    if (unresolvedCalls > 0)
      warnings.push(`${plural(unresolvedCalls, 'call')} could not be resolved, so callees may be missing.`);
    if (possible.length > 0 && !brief)
      warnings.push(`${plural(possible.length, 'unresolved use')} of the same name may be callers too.`);
    if (outOfScope > 0 && (rows.length === 0 || brief))
      warnings.push(`${plural(outOfScope, 'record')} outside scope "${scope}" left out.`);
    warnings.push(
      ...issueWarnings(projects, (project) => {
        const bearing = bearingIssues(project, [...survey.opened]);
        return brief ? bearing : [...new Set([...bearing, ...project.graph.issues])];
      }),
    );
    const cuts = new Cuts();
    const places = possible.map(({ project, file: path, line }) => ({ file: project.spell(path), line }));
    const rest = {
      definitions: cuts.keep('definitions', found, 50, SIDE_LIST_ROOM),
      unresolvedCalls: unresolvedCalls + possible.length,
      possibleCallers: brief ? [] : cuts.keep('possibleCallers', places, MAX_POSSIBLE, SIDE_LIST_ROOM),
      suggestions,
    };
    warnings.push(...cuts.warnings);

    // Rows are dropped farthest first, and from both directions alike.
    rows.sort((a, b) => a.reached.depth - b.reached.depth || a.turn - b.turn);
    const wanted = rows.slice(0, limit ?? 500);
    const text = new Brief();
    const records = brief ? [] : wanted.map((row) => recordOf(row, found.length > 1));
    const results = cuts.keep('results', records, Infinity, roomBeside([rest, warnings]));
    results.sort((a, b) => a.depth - b.depth || directions.indexOf(a.direction) - directions.indexOf(b.direction));
    const room = limit === undefined ? BRIEF_ROOM : MAX_BRIEF_ROOM;
    const resultCount = brief ? text.addRows(wanted, found.length > 1, room) : results.length;
    const listed = brief
      ? text.addPossible(possible, Math.max(room, text.length + BRIEF_POSSIBLE_ROOM))
      : possible.length;
    if (listed < possible.length) warnings.push(`Showing ${listed} of ${possible.length} possible callers.`);
    const truncated = resultCount < rows.length;
    if (truncated)
      warnings.unshift(
        `Showing the nearest ${resultCount} of ${rows.length}. Lower depth, or give one direction${brief ? ' or a limit' : ''}.`,
      );
    const reply = { results, resultCount, total: rows.length, truncated, ...rest, warnings: unlessEmpty(warnings) };
    if (!brief) return reply;
    const heads = rest.definitions.map((each) => `${each.name} ${each.file}:${each.line}`);
    return {
      ...reply,
      brief: [...heads, text.toString() || (heads.length > 0 ? 'Nothing was found.' : []), ...warnings]
        .flat()
        .join('\n'),
    };
  },
  present({ results, resultCount, definitions, possibleCallers, warnings = [], brief }) {
    if (brief !== undefined) return { texts: [brief], meta: { resultCount } };
    const list = (title: string, places: { file: string; line: number }[]): string =>
      `${title}: ${places.map(({ file, line }) => `${file}:${line}`).join(', ')}`;
    return presentRecords(results, [
      ...warnings,
      ...(definitions.length > 1 ? [list('Definitions', definitions)] : []),
      ...(possibleCallers.length > 0 ? [list('Possible callers', possibleCallers)] : []),
      ...(results.length + possibleCallers.length === 0 && definitions.length === 1
        ? [list('Nothing was found for the definition at', definitions)]
        : []),
    ]);
  },
});
