import { z } from 'zod';
import { MAX_SOURCE_FILES } from '../../base/limits';
import { importGraphOf } from '../../semantics/modules/graph';
import { resolverOf } from '../../semantics/modules/snapshot-files';
import { IMPORT_KINDS } from '../../syntax/imports/facts';
import { Cuts, roomBeside, SIDE_LIST_ROOM } from '../../toolkit/fit';
import { directoryParameter, fileParameter, unlessEmpty, warningsField } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';

const neighbors = z.array(
  z.object({
    file: z.string(),
    test: z.literal(true).optional(),
    via: z.array(
      z.object({
        from: z.string(),
        to: z.string(),
        line: z.number(),
        kind: z.enum(IMPORT_KINDS),
        typeOnly: z.literal(true).optional(),
      }),
    ),
  }),
);

export const mapDependencies = defineTool({
  name: 'map_dependencies',
  title: 'Imports and importers of a file',
  description:
    'Lists what a file imports and what imports it, tests included, with the line of each link and any runtime cycles. ' +
    'Follows aliases, workspace packages and require, which a text search misses. For who calls a function, use dependencies.',
  input: z.object({
    directory: directoryParameter,
    file: fileParameter,
    depth: z.int().min(1).max(3).default(1).describe('Import hops in each direction.'),
    limit: z.int().min(1).max(200).default(50).describe('Rows in both lists together, nearest first.'),
    maxFiles: z
      .int()
      .min(1)
      .max(MAX_SOURCE_FILES)
      .default(MAX_SOURCE_FILES)
      .describe('Stop discovery at this many files.'),
  }),
  output: z.object({
    file: z.string(),
    depth: z.number(),
    dependencies: neighbors,
    dependents: neighbors,
    totalNeighbors: z.number(),
    returned: z.number(),
    truncated: z.boolean(),
    unresolved: z.array(z.object({ line: z.number(), specifier: z.string().optional(), reason: z.string() })),
    external: z.array(z.string()),
    cycles: z.array(z.array(z.string())),
    issues: z.array(z.object({ file: z.string(), reason: z.string() })),
    coverage: z.object({
      discoveredFiles: z.number(),
      indexedFiles: z.number(),
      unresolved: z.number(),
      scanLimited: z.boolean(),
    }),
    warnings: warningsField,
  }),
  async run({ directory, file: name, depth, limit, maxFiles }, workspace, task) {
    const { snapshot, file: indexed } = workspace.locate(name, directory, { maxFiles });
    const file = indexed.path;
    const graph = await importGraphOf(snapshot, task);
    const cuts = new Cuts();
    const issues = [...graph.issues].sort((a, b) => Number(b.file === file) - Number(a.file === file));
    const rest = {
      unresolved: cuts.keep('unresolved', graph.unresolvedIn(file), 50, SIDE_LIST_ROOM),
      external: cuts.keep('external', graph.externalOf(file), 200, SIDE_LIST_ROOM),
      cycles: cuts.keep('cycles', graph.cyclesThrough(file), 10, SIDE_LIST_ROOM),
      issues: cuts.keep('issues', issues, 10, SIDE_LIST_ROOM),
      coverage: {
        discoveredFiles: snapshot.files.size,
        indexedFiles: graph.files.length,
        unresolved: graph.unresolvedCount,
        scanLimited: snapshot.listing.limits.length > 0,
      },
    };

    // At each depth the two lists take turns, so that a long one cannot crowd the other out.
    const all = (['dependencies', 'dependents'] as const).flatMap((list) => {
      const counts: number[] = [];
      return graph.neighbors(file, list, depth).map(({ file: far, via }) => {
        const turn = (counts[via.length] = (counts[via.length] ?? 0) + 1);
        return { list, turn, row: { file: far, test: snapshot.files.get(far)?.test || undefined, via } };
      });
    });
    all.sort((a, b) => a.row.via.length - b.row.via.length || a.turn - b.turn);
    const warnings = [...cuts.warnings];
    if (resolverOf(snapshot).autoImports(file).modules.includes(file))
      warnings.push('Its exports are auto-imported, so dependents may be missing. Ask for the callers of each export.');
    const rows = all.map(({ row }) => row);
    const returned = cuts.keep('neighbors', rows, limit, roomBeside([file, rest, warnings])).length;
    const rowsOf = (wanted: string): (typeof all)[number]['row'][] =>
      all.slice(0, returned).flatMap(({ list, row }) => (list === wanted ? row : []));
    return {
      file,
      depth,
      dependencies: rowsOf('dependencies'),
      dependents: rowsOf('dependents'),
      totalNeighbors: all.length,
      returned,
      truncated: returned < all.length,
      ...rest,
      warnings: unlessEmpty(warnings),
    };
  },
});
