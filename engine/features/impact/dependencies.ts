import { z } from 'zod';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { EDGE_KINDS, type Definition, type Reached } from '../../semantics/symbols/model';
import type { Workspace } from '../../store/workspace';
import { Cuts, roomBeside, SIDE_LIST_ROOM } from '../../toolkit/fit';
import { directoryParameter, unlessEmpty, warningsField } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { callerNotes, startsFor } from './dependency-notes';
import {
  issueWarnings,
  nameParameter,
  nearNamesIn,
  presentRecords,
  scopeParameter,
  searched,
  searchedFolders,
  type Searched,
} from './symbol-search';

type Direction = 'callers' | 'callees';

const DIRECTIONS = {
  both: ['callers', 'callees'],
  callers: ['callers'],
  callees: ['callees'],
  incoming: ['callers'],
  outgoing: ['callees'],
} satisfies Record<string, Direction[]>;

const MAX_LINES = 5;
const MAX_NOTED = 3;

const place = { file: z.string(), line: z.number() };

const recordSchema = z.object({
  name: z.string(),
  ...place,
  kind: z.enum(EDGE_KINDS),
  depth: z.number(),
  direction: z.enum(['callers', 'callees']),
  from: z.string(),
  at: z.object({ file: z.string(), lines: z.array(z.number()) }),
  dispatch: z.literal(true).optional(),
  callback: z.literal(true).optional(),
});

function recordOf(
  { spell }: Searched,
  { definition, depth, edge }: Reached,
  direction: Direction,
): z.output<typeof recordSchema> {
  return {
    name: definition.name,
    file: spell(definition.file),
    line: definition.line,
    kind: edge.kind,
    depth,
    direction,
    from: (direction === 'callers' ? edge.to : edge.from).name,
    at: { file: spell(edge.from.file), lines: edge.lines.slice(0, MAX_LINES) },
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
  task: Task,
  symbol: string,
  directory?: string,
  file?: string,
): Promise<Match[]> {
  if (file === undefined) {
    const projects = await searchedFolders(workspace, directory, task);
    return projects.map((project) => ({ project, definitions: project.graph.find(symbol) }));
  }
  const located = workspace.locate(file, directory);
  const project = await searched(located.snapshot, task);
  const { path } = located.file;
  const named = symbol === '<module>' ? project.graph.definitionsIn(path).slice(0, 1) : project.graph.find(symbol);
  return [{ project, definitions: named.filter((definition) => definition.file === path) }];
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

export const dependencies = defineTool({
  name: 'dependencies',
  title: 'Callers and callees of a symbol',
  description:
    'Lists who calls or uses a function, method, class or type, and what it calls, with the lines. Use it before changing one; ' +
    'scope "test" gives the tests that reach it. It follows imports, this and written types, so unlike a text search it keeps namesakes apart. ' +
    'For names in strings or configs, use a text search.',
  input: z.object({
    symbol: nameParameter.describe('name, or Owner.member.'),
    direction: z
      .enum(['callers', 'callees', 'both', 'incoming', 'outgoing'])
      .default('both')
      .describe('Which way to look.'),
    depth: z.int().min(1).max(5).default(2).describe('Hops.'),
    scope: scopeParameter,
    directory: directoryParameter,
    file: z.string().min(1).optional().describe('Picks among definitions that share the name.'),
    limit: z.int().min(1).max(500).optional().describe('Rows to return. Default: all that fit.'),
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
  }),
  async run({ symbol, direction, depth, scope, directory, file, limit }, workspace, task) {
    const matches = await match(workspace, task, symbol, directory, file);
    const projects = matches.map(({ project }) => project);
    const directions: Direction[] = DIRECTIONS[direction];
    const rows: { project: Searched; reached: Reached; way: Direction; turn: number }[] = [];
    const possible = new Map<string, { file: string; line: number }>();
    const notes = new Set<string>();
    let unresolvedCalls = 0;
    let outOfScope = 0;

    for (const { project, definitions } of matches) {
      const { graph, inScope, spell } = project;
      const starts = [...new Set(definitions.flatMap((definition) => startsFor(graph, definition)))];
      for (const way of directions) {
        const all = graph.reach(starts, way, depth);
        const turns: number[] = [];
        for (const reached of all) {
          if (!inScope(reached.definition.file, scope)) outOfScope++;
          else rows.push({ project, reached, way, turn: (turns[reached.depth] = (turns[reached.depth] ?? 0) + 1) });
        }
        if (way === 'callees') {
          const opened = new Set([...starts, ...all.flatMap((each) => (each.depth < depth ? each.definition : []))]);
          for (const definition of opened) unresolvedCalls += graph.unresolvedCalls(definition);
          continue;
        }
        for (const start of definitions.slice(0, MAX_NOTED))
          for (const note of callerNotes(graph, start)) notes.add(note);
        for (const use of starts.slice(0, 50).flatMap((start) => graph.possibleCallers(start))) {
          if (inScope(use.file, scope))
            possible.set(`${spell(use.file)}:${use.line}`, { file: spell(use.file), line: use.line });
        }
      }
    }

    const found = matches.flatMap(({ project, definitions }) =>
      definitions.map(({ name, file: path, line }) => ({ name, file: project.spell(path), line })),
    );
    const suggestions = found.length === 0 ? nearNamesIn(projects, symbol) : undefined;
    const warnings = [...notes];
    if (suggestions) warnings.push(unknownName(projects, symbol, suggestions, file));
    if (found.length > 1)
      warnings.push(
        `${found.length} definitions share this name, and each is a start. Give file or Owner.member to pick one.`,
      );
    if (unresolvedCalls > 0)
      warnings.push(`${plural(unresolvedCalls, 'call')} could not be resolved, so callees may be missing.`);
    if (possible.size > 0)
      warnings.push(`${plural(possible.size, 'unresolved use')} of the same name may be callers too.`);
    if (outOfScope > 0 && rows.length === 0)
      warnings.push(`${plural(outOfScope, 'record')} outside scope "${scope}" left out.`);
    warnings.push(...issueWarnings(projects));
    const cuts = new Cuts();
    const rest = {
      definitions: cuts.keep('definitions', found, 50, SIDE_LIST_ROOM),
      unresolvedCalls: unresolvedCalls + possible.size,
      possibleCallers: cuts.keep('possibleCallers', [...possible.values()], 20, SIDE_LIST_ROOM),
      suggestions,
    };
    warnings.push(...cuts.warnings);

    // Rows are dropped farthest first, and from both directions alike.
    rows.sort((a, b) => a.reached.depth - b.reached.depth || a.turn - b.turn);
    const records = rows.slice(0, limit ?? 500).map(({ project, reached, way }) => recordOf(project, reached, way));
    const results = cuts.keep('results', records, Infinity, roomBeside([rest, warnings]));
    results.sort((a, b) => a.depth - b.depth || directions.indexOf(a.direction) - directions.indexOf(b.direction));
    const truncated = results.length < rows.length;
    if (truncated)
      warnings.unshift(`Showing the nearest ${results.length} of ${rows.length}. Lower depth, or give one direction.`);
    return {
      results,
      resultCount: results.length,
      total: rows.length,
      truncated,
      ...rest,
      warnings: unlessEmpty(warnings),
    };
  },
  present({ results, definitions, possibleCallers, warnings = [] }) {
    const list = (title: string, places: { file: string; line: number }[]): string =>
      `${title}: ${places.map(({ file, line }) => `${file}:${line}`).join(', ')}`;
    return presentRecords(results, [
      ...warnings,
      ...(definitions.length > 1 ? [list('Definitions', definitions)] : []),
      ...(possibleCallers.length > 0 ? [list('Possible callers', possibleCallers)] : []),
      ...(results.length === 0 && definitions.length === 1
        ? [list('Nothing was found for the definition at', definitions)]
        : []),
    ]);
  },
});
