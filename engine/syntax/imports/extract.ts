import ts from 'typescript';
import { isTypeDeclaration } from '../nodes';
import type { Source } from '../parse';
import { declaredNames, exportEntries } from './exports';
import type { ImportFact, ImportFacts } from './facts';
import { moduleRequests, type ImportEntry, type ModuleRequest } from './requests';
import { runtimeNames, type Need } from './runtime-names';

type Erasure = Pick<ImportFact, 'typeOnly' | 'unlessValues'>;

const localName = ({ local }: ImportEntry): string => (local && ts.isIdentifier(local) ? local.text : '');

/** Whether the compiler drops an import. `needs` is missing where it drops only what is marked `type`. */
function erasureOf(source: Source, request: ModuleRequest, needs: ReadonlyMap<string, Need> | undefined): Erasure {
  const { node, entries, typeOnly } = request;
  if (typeOnly || source.dialect === 'dts') return { typeOnly: true };
  let kept = entries.filter((entry) => !entry.typeOnly);
  if (ts.isExportDeclaration(node)) {
    if (!source.typed) return {};
  } else {
    const isErasable = ts.isImportDeclaration(node)
      ? node.importClause
      : ts.isImportEqualsDeclaration(node) && !node.modifiers;
    if (!needs || !isErasable) return {};
    kept = kept.filter((entry) => needs.has(localName(entry)));
    if (kept.some((entry) => needs.get(localName(entry)) === 'value')) return {};
  }
  const names = kept.map(({ name }) => name);
  if (!names.every((name) => name !== undefined)) return {};
  return names.length > 0 ? { unlessValues: names } : { typeOnly: true };
}

/** The exported names that are nothing but types. */
function exportedTypes({ tree: { statements } }: Source): string[] {
  const namesOf = (nodes: ts.Statement[]): Set<string> => new Set(nodes.flatMap(declaredNames).map(({ text }) => text));
  const types = namesOf(statements.filter(isTypeDeclaration));
  const values = namesOf(statements.filter((node) => !isTypeDeclaration(node)));
  return exportEntries(statements).flatMap((entry) => {
    if (!('name' in entry) || ts.isExportAssignment(entry.node)) return [];
    const local = entry.form === 'local' ? entry.local.text : '';
    return entry.typeOnly || (types.has(local) && !values.has(local)) ? entry.name : [];
  });
}

/** The module record as plain data. Light enough to run on a whole project for one question. */
export function extractImports(source: Source): ImportFacts {
  const requests = moduleRequests(source);
  const bound = requests.flatMap(({ node, typeOnly, entries }) =>
    typeOnly || ts.isCallExpression(node) ? [] : entries,
  );
  const locals = new Set(bound.filter(({ local, typeOnly }) => local && !typeOnly).map(localName));
  // In a half-typed file a use may be lost, which must not turn an edge into a type-only one.
  const needs = source.typed && !source.error ? runtimeNames(source, locals) : undefined;
  const imports = requests.map((request): ImportFact => {
    const { specifier, node, kind } = request;
    return { specifier, line: source.lineOf(node), kind, ...erasureOf(source, request, needs) };
  });
  const types = source.typed ? exportedTypes(source) : [];
  return { imports: imports.sort((a, b) => a.line - b.line), types: types.length > 0 ? types : undefined };
}
