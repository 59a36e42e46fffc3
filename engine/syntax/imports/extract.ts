import ts from 'typescript';
import type { Source } from '../parse';
import type { ImportFact, ImportFacts } from './facts';
import { exportedTypes, runtimeNames, type Need } from './runtime-names';
import { importTypeSpecifier, literalText, loadedSpecifier, loaderOf } from './specifiers';

type Erasure = Pick<ImportFact, 'typeOnly' | 'unlessValues'>;

/** The names that an import binds and does not mark as types. `original` is missing for a namespace. */
function boundNames({ importClause }: ts.ImportDeclaration): { local: string; original?: string }[] {
  if (!importClause || importClause.phaseModifier === ts.SyntaxKind.TypeKeyword) return [];
  const { name, namedBindings } = importClause;
  const first = name ? [{ local: name.text, original: 'default' }] : [];
  if (!namedBindings) return first;
  if (ts.isNamespaceImport(namedBindings)) return [...first, { local: namedBindings.name.text }];
  const values = namedBindings.elements.filter((element) => !element.isTypeOnly);
  return [
    ...first,
    ...values.map((each) => ({ local: each.name.text, original: (each.propertyName ?? each.name).text })),
  ];
}

function erasureOfImport(node: ts.ImportDeclaration, needs: ReadonlyMap<string, Need> | undefined): Erasure {
  if (!node.importClause) return {};
  if (node.importClause.phaseModifier === ts.SyntaxKind.TypeKeyword) return { typeOnly: true };
  if (!needs) return {};
  const unlessValues: string[] = [];
  for (const { local, original } of boundNames(node)) {
    const need = needs.get(local);
    if (!need) continue;
    if (need === 'value' || original === undefined) return {};
    unlessValues.push(original);
  }
  return unlessValues.length > 0 ? { unlessValues } : { typeOnly: true };
}

function erasureOfExport({ isTypeOnly, exportClause }: ts.ExportDeclaration, typed: boolean): Erasure {
  if (isTypeOnly) return { typeOnly: true };
  if (!typed || !exportClause || !ts.isNamedExports(exportClause)) return {};
  const values = exportClause.elements.filter((element) => !element.isTypeOnly);
  if (values.length === 0) return { typeOnly: true };
  return { unlessValues: values.map((element) => (element.propertyName ?? element.name).text) };
}

/** Every place where a file names another module. Light enough to run on a whole project for one question. */
export function extractImports(source: Source): ImportFacts {
  const imports: ImportFact[] = [];
  const add = (node: ts.Node, specifier: string | undefined, kind: ImportFact['kind'], erasure: Erasure = {}): void => {
    imports.push({
      specifier,
      line: source.lineOf(node),
      kind,
      ...(source.dialect === 'dts' ? { typeOnly: true } : erasure),
    });
  };

  const declarations = source.all<ts.ImportDeclaration>(ts.SyntaxKind.ImportDeclaration);
  const aliases = source.all<ts.ImportEqualsDeclaration>(ts.SyntaxKind.ImportEqualsDeclaration);
  const locals = (): string[] => [
    ...declarations.flatMap(boundNames).map(({ local }) => local),
    ...aliases.map(({ name }) => name.text),
  ];
  // In a half-typed file a use may be lost, which must not turn an edge into a type-only one.
  const needs = source.typed && !source.error ? runtimeNames(source, new Set(locals())) : undefined;

  for (const node of declarations) add(node, literalText(node.moduleSpecifier), 'import', erasureOfImport(node, needs));
  for (const node of aliases) {
    if (!ts.isExternalModuleReference(node.moduleReference)) continue;
    const erased = node.isTypeOnly || (needs && !node.modifiers && !needs.has(node.name.text));
    add(node, literalText(node.moduleReference.expression), 'require', erased ? { typeOnly: true } : {});
  }
  for (const node of source.all<ts.ExportDeclaration>(ts.SyntaxKind.ExportDeclaration)) {
    if (node.moduleSpecifier)
      add(node, literalText(node.moduleSpecifier), 're-export', erasureOfExport(node, source.typed));
  }
  for (const node of source.all<ts.ImportTypeNode>(ts.SyntaxKind.ImportType))
    add(node, importTypeSpecifier(node), 'import', { typeOnly: true });
  for (const node of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const kind = loaderOf(node);
    if (kind) add(node, loadedSpecifier(node), kind);
  }
  const types = source.typed ? exportedTypes(source) : [];
  return { imports: imports.sort((a, b) => a.line - b.line), types: types.length > 0 ? types : undefined };
}
