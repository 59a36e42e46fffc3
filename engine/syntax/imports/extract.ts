import ts from 'typescript';
import { isTypeDeclaration } from '../nodes';
import type { Source } from '../parse';
import { scopesOf } from '../scopes';
import { isRenderedTag, withTemplates, type TemplatedSource } from '../templates/with-template';
import { declaredNames, exportEntries } from './exports';
import type { ImportFact, ImportFacts } from './facts';
import { moduleRequests, type ImportEntry, type ModuleRequest } from './requests';
import { runtimeNames, type Need } from './runtime-names';
import { literalText } from './specifiers';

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

function globImports(source: Source): ImportFact[] {
  return source.all<ts.MetaProperty>(ts.SyntaxKind.MetaProperty).flatMap(({ parent: callee }): ImportFact[] => {
    const call = callee.parent;
    if (!ts.isPropertyAccessExpression(callee) || !/^glob(?:Eager)?$/.test(callee.name.text)) return [];
    const [patterns, options] = ts.isCallExpression(call) ? call.arguments : [];
    const settings = options?.getText(source.tree) ?? '';
    if (!patterns || /["']\??(?:raw|url)["']/.test(settings)) return [];
    const globs = (ts.isArrayLiteralExpression(patterns) ? [...patterns.elements] : [patterns]).flatMap(
      (each) => literalText(each) ?? [],
    );
    const isEager = callee.name.text === 'globEager' || /\beager:\s*true/.test(settings);
    return [
      {
        globs: globs.length > 0 ? globs : undefined,
        line: source.lineOf(call),
        kind: isEager ? 'import' : 'dynamic-import',
      },
    ];
  });
}

/** The tags of a Vue template that name no variable, each at its first use. */
function freeComponents(source: TemplatedSource): ImportFact[] {
  return [...(source.dialect === 'vue' ? scopesOf(source).free : [])].flatMap(([component, uses]) => {
    const tag = uses.find((use) => isRenderedTag(source, use));
    return tag ? { component, line: source.lineOf(tag), kind: 'import' } : [];
  });
}

/** The module record as plain data. Light enough to run on a whole project for one question. */
export function extractImports(file: Source): ImportFacts {
  const source = withTemplates(file);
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
  imports.push(...globImports(source), ...freeComponents(source));
  const types = source.typed ? exportedTypes(source) : [];
  return { imports: imports.sort((a, b) => a.line - b.line), types: types.length > 0 ? types : undefined };
}
