import ts from 'typescript';
import { dialectOf, isMarkup } from '../../../project/dialect';
import { moduleRequests } from '../../../syntax/imports/requests';
import { loaderOf } from '../../../syntax/imports/specifiers';
import {
  enclosingFunction,
  isFunction,
  isPlainAssignment,
  isWritten,
  memberPath,
  unwrap,
  withWrappers,
} from '../../../syntax/nodes';
import { isRenderedTag, templateAt } from '../../../syntax/templates/with-template';
import { elementTerm, moduleTerm } from './binding-terms';
import type { Builder } from './builder';
import { heldDeclaration, keyOf } from './declarations';
import { FOREIGN, isPrimitiveMember, UNKNOWN, USE_KINDS, type SlotId, type TermId, type UseKind } from './facts';
import { referenceTo } from './reference';
import { entityTerm, importTypeTerm } from './type-terms';

type AddUse = (node: ts.Node, term: TermId, kind: UseKind) => void;

/** `export default a`, `module.exports = { a }` and `exports.a = a` publish a name without using it. */
function isPublished(node: ts.Node): boolean {
  const { parent } = withWrappers(node);
  if (ts.isExportSpecifier(parent) || ts.isExportAssignment(parent)) return true;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isPropertyAssignment(parent)) return isPublished(parent.parent);
  if (!isPlainAssignment(parent)) return false;
  const [first, second] = memberPath(parent.left) ?? [];
  if (first === 'exports' || (first === 'module' && second === 'exports')) return true;
  // The left side of a definition is no use of it either.
  return parent.left === node && (heldDeclaration(parent.right) !== undefined || !enclosingFunction(parent));
}

/** Nothing is known of a member's object, or only that it was null or unset at some time. */
function isOpaque({ scopes }: Builder, { expression, name }: ts.PropertyAccessExpression, term: TermId): boolean {
  if (term !== FOREIGN) return term === UNKNOWN;
  return !isPrimitiveMember(name.text) && scopes.bindingOf(unwrap(expression)) !== undefined;
}

/** An unresolved use keeps its last names, so that it can be offered as a possible caller. */
function spelledTerm(builder: Builder, expression: ts.Expression, names = 3): TermId {
  const node = unwrap(expression);
  if (ts.isIdentifier(node)) return builder.terms.add('name', node.text);
  if (!ts.isPropertyAccessExpression(node) || names === 0) return UNKNOWN;
  return builder.terms.add('member', spelledTerm(builder, node.expression, names - 1), node.name.text);
}

/** Members that are read from what is unknown, which may be functions passed on. */
function collectMentions(builder: Builder, add: AddUse, taken: ReadonlySet<ts.Node>): void {
  const { source, terms } = builder;
  for (const node of source.all<ts.PropertyAccessExpression>(ts.SyntaxKind.PropertyAccessExpression)) {
    const { parent } = withWrappers(node);
    if (taken.has(node) || ts.isPropertyAccessExpression(parent) || isWritten(node)) continue;
    if (isOpaque(builder, node, builder.value(node))) add(node, spelledTerm(builder, node), 'references');
  }
  for (const element of source.all<ts.BindingElement>(ts.SyntaxKind.BindingElement)) {
    const key = ts.isObjectBindingPattern(element.parent) ? keyOf(element.propertyName ?? element.name) : undefined;
    if (key === undefined || element.dotDotDotToken) continue;
    if (elementTerm(builder, element) === UNKNOWN) add(element, terms.add('member', UNKNOWN, key), 'references');
  }
}

function collectCalls(builder: Builder, add: AddUse, taken: Set<ts.Node>): void {
  const { source } = builder;
  const use = (expression: ts.Expression, kind: UseKind): void => {
    const callee = unwrap(expression);
    if (isFunction(callee)) return;
    taken.add(callee);
    const term = builder.value(expression);
    const isHidden = ts.isPropertyAccessExpression(callee) ? isOpaque(builder, callee, term) : term === UNKNOWN;
    add(callee, isHidden ? spelledTerm(builder, callee) : term, kind);
  };
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression))
    if (!loaderOf(call)) use(call.expression, 'calls');
  for (const { expression } of source.all<ts.NewExpression>(ts.SyntaxKind.NewExpression))
    use(expression, 'instantiates');
  for (const { tag } of source.all<ts.TaggedTemplateExpression>(ts.SyntaxKind.TaggedTemplateExpression))
    use(tag, isRenderedTag(source, tag) ? 'renders' : 'calls');
  for (const { expression } of source.all<ts.Decorator>(ts.SyntaxKind.Decorator))
    if (!ts.isCallExpression(expression)) use(expression, 'calls');
  for (const kind of [ts.SyntaxKind.JsxOpeningElement, ts.SyntaxKind.JsxSelfClosingElement] as const) {
    for (const { tagName } of source.all<ts.JsxOpeningLikeElement>(kind)) {
      if (!ts.isJsxNamespacedName(tagName) && !(ts.isIdentifier(tagName) && /^[a-z]|-/.test(tagName.text)))
        use(tagName, 'renders');
    }
  }
  for (const { token, types, parent } of source.all<ts.HeritageClause>(ts.SyntaxKind.HeritageClause)) {
    const kind = token === ts.SyntaxKind.ExtendsKeyword ? 'extends' : 'implements';
    for (const { expression } of types) {
      taken.add(unwrap(expression));
      const isValue = kind === 'extends' && ts.isClassLike(parent);
      add(expression, isValue ? builder.value(expression) : entityTerm(builder, expression, 'type'), kind);
    }
  }
}

/** Functions passed as values, and reads of variables and accessors. */
function collectReferences(builder: Builder, add: AddUse, taken: ReadonlySet<ts.Node>): void {
  const { source, scopes, terms } = builder;
  const use = (root: ts.Expression, countsAlone: boolean): void => {
    let node = root;
    for (
      let outer = withWrappers(node);
      ts.isPropertyAccessExpression(outer.parent) && outer.parent.expression === outer;
    ) {
      outer = withWrappers((node = outer.parent));
    }
    if ((node === root && !countsAlone) || taken.has(node) || ts.isJsxClosingElement(node.parent) || isPublished(node))
      return;
    const term = builder.value(node);
    if (term > FOREIGN) add(node, term, 'references');
    else if (node === root && templateAt(source, node)) add(node, spelledTerm(builder, node), 'references');
  };
  for (const binding of scopes.bindings) {
    const term = binding.references.length > 0 ? builder.binding(binding, 'value') : UNKNOWN;
    if (term === FOREIGN || terms.originOf(term)) continue;
    const countsAlone =
      binding.kind !== 'parameter' && /^(?:slot|member|require|either|wrap|typed)$/.test(terms.row(term)[0]);
    for (const reference of binding.references) use(reference, countsAlone);
  }
  for (const references of scopes.free.values()) for (const reference of references) use(reference, true);
  for (const [name, references] of source.dialect === 'svelte' ? scopes.free : []) {
    const store = name.startsWith('$') ? scopes.lookUp(name.slice(1), source.tree) : undefined;
    if (store) for (const reference of references) add(reference, builder.binding(store, 'value'), 'references');
  }
  for (const node of source.all<ts.ThisExpression>(ts.SyntaxKind.ThisKeyword)) use(node, false);
  for (const { node, specifier = '' } of moduleRequests(source)) {
    if (!ts.isCallExpression(node)) continue;
    use(node, false);
    // A router loads a page's component this way.
    if (isMarkup(dialectOf(specifier)))
      add(node, terms.member(terms.add('import', specifier), 'default'), 'references');
  }
}

function collectTypes(builder: Builder, add: AddUse): void {
  const { source } = builder;
  for (const { typeName } of source.all<ts.TypeReferenceNode>(ts.SyntaxKind.TypeReference))
    add(typeName, entityTerm(builder, typeName, 'type'), 'type_ref');
  for (const { exprName } of source.all<ts.TypeQueryNode>(ts.SyntaxKind.TypeQuery))
    add(exprName, entityTerm(builder, exprName, 'value'), 'type_ref');
  for (const node of source.all<ts.ImportTypeNode>(ts.SyntaxKind.ImportType))
    add(node, importTypeTerm(builder, node), 'type_ref');
}

/** Imports make no edges. They are listed because each would break if its export went away. */
function collectImports(builder: Builder, add: AddUse): void {
  const { source, scopes, terms } = builder;
  for (const binding of scopes.bindings) {
    const [name] = binding.declarations;
    if (name && binding.kind === 'import') add(name, builder.binding(binding, 'value'), 'imports');
  }
  for (const node of source.all<ts.ExportSpecifier>(ts.SyntaxKind.ExportSpecifier))
    add(
      node,
      terms.member(moduleTerm(builder, node.parent.parent.moduleSpecifier), (node.propertyName ?? node.name).text),
      'imports',
    );
  for (const { node } of moduleRequests(source)) {
    const { parent } = node;
    if (ts.isCallExpression(node) && ts.isVariableDeclaration(parent) && !ts.isIdentifier(parent.name))
      for (const element of parent.name.elements)
        if (ts.isBindingElement(element)) add(element, elementTerm(builder, element), 'imports');
  }
}

/** Every use of a name that may be the project's, each with the symbol that it stands in. */
export function collectUses(builder: Builder, ownerOf: (node: ts.Node) => SlotId): number[] {
  const uses: number[] = [];
  const add: AddUse = (node, term, kind) => {
    const origin = builder.terms.originOf(term);
    if (term === FOREIGN || origin === 'platform' || ((term === UNKNOWN || origin) && kind !== 'calls')) return;
    const at = ts.isPropertyAccessExpression(node) ? node.name : node;
    const line = builder.source.lineOf(ts.isMemberName(at) ? at.end : at);
    uses.push(ownerOf(node), term, USE_KINDS.indexOf(kind), line, referenceTo(node as ts.Expression));
  };
  const taken = new Set<ts.Node>();
  collectCalls(builder, add, taken);
  collectReferences(builder, add, taken);
  collectMentions(builder, add, taken);
  collectTypes(builder, add);
  collectImports(builder, add);
  return uses;
}
