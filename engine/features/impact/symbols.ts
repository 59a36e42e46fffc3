import { z } from 'zod';
import { plural } from '../../base/plural';
import { SYMBOL_KINDS } from '../../semantics/symbols/extract/facts';
import { callGraphOf } from '../../semantics/symbols/graph';
import { findDefinitions } from '../../semantics/symbols/search';
import { Cuts, roomBeside } from '../../toolkit/fit';
import { directoryParameter, unlessEmpty, warningsField } from '../../toolkit/schemas';
import { defineTool } from '../../toolkit/tool';
import { shownName } from './dependency-notes';
import {
  foldersOf,
  issueWarnings,
  nameParameter,
  nearNamesIn,
  presentRecords,
  scopeParameter,
  withGraphs,
} from './symbol-search';

export const symbols = defineTool({
  name: 'symbols',
  title: 'Find a definition',
  description:
    'Finds where a function, class, method, type or top-level variable is defined, with its signature. ' +
    'The name must be exact; for part of a name, or a local variable, use a text search.',
  input: z.object({
    name: nameParameter.describe('name, or Owner.member.'),
    kind: z.enum(SYMBOL_KINDS).optional().describe('Only this kind.'),
    scope: scopeParameter,
    directory: directoryParameter,
    limit: z.int().min(1).max(500).default(50).describe('Rows to return.'),
  }),
  output: z.object({
    results: z.array(
      z.object({
        name: z.string(),
        kind: z.string(),
        file: z.string(),
        line: z.number(),
        signature: z.string(),
        exported: z.boolean(),
      }),
    ),
    resultCount: z.number(),
    total: z.number(),
    truncated: z.boolean(),
    suggestions: z.array(z.string()).optional(),
    warnings: warningsField,
  }),
  async run({ name: asked, kind: wanted, scope, directory, limit }, workspace, task) {
    const folders = foldersOf(workspace, directory);
    const projects = [];
    for (const folder of folders) {
      projects.push({ ...folder, ...(await findDefinitions(folder.snapshot, asked, task)) });
    }
    const named = projects.flatMap((project) => project.definitions.map((definition) => ({ project, definition })));
    const all = named
      .filter(
        ({ project, definition }) =>
          project.inScope(definition.file, scope) && (wanted ?? definition.kind) === definition.kind,
      )
      .map(({ project, definition }) => {
        const { kind, file, line, signature, exported } = definition;
        return { name: shownName(definition), kind, file: project.spell(file), line, signature, exported };
      });
    const suggestions =
      named.length === 0
        ? nearNamesIn(await withGraphs(folders, (snapshot) => callGraphOf(snapshot, task)), asked)
        : undefined;
    const warnings = issueWarnings(projects, ({ issues }) => issues);
    if (suggestions)
      warnings.unshift(
        `No symbol is named ${asked}.${suggestions.length > 0 ? ` Near names: ${suggestions.join(', ')}.` : ''}`,
      );
    if (named.length > all.length)
      warnings.unshift(`${plural(named.length - all.length, 'definition')} of another kind or scope left out.`);
    const results = new Cuts().keep('results', all, limit, roomBeside([suggestions, warnings]));
    const truncated = results.length < all.length;
    if (truncated)
      warnings.unshift(`Showing ${results.length} of ${all.length}. Give Owner.member, a kind or a directory.`);
    return {
      results,
      resultCount: results.length,
      total: all.length,
      truncated,
      suggestions,
      warnings: unlessEmpty(warnings),
    };
  },
  present: ({ results, warnings = [] }) => presentRecords(results, warnings),
});
