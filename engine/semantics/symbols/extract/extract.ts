import ts from 'typescript';
import { isMarkup } from '../../../project/dialect';
import { functionName } from '../../../syntax/function-names';
import { isFunction, withWrappers } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { scopesOf, type Binding } from '../../../syntax/scopes';
import { componentOptions, templateAt, withTemplates } from '../../../syntax/templates/with-template';
import { collectAssignments, collectPasses, lendsExports } from './assignments';
import { bindingTerm, isElementSymbol, isVariableSymbol } from './binding-terms';
import type { Builder } from './builder';
import { extentOf, usesServer } from './describe';
import { DocTypes } from './doc-types';
import { markExported } from './exported';
import { fillExports } from './exports';
import { MODULE_SLOT, UNKNOWN, type SlotId, type SymbolFacts, type TermId } from './facts';
import { SlotTable } from './slot-table';
import { collectSites } from './sites';
import { fillSlot } from './slots';
import { TermTable } from './term-table';
import { fillTexts } from './texts';
import { typeTerm } from './type-terms';
import { collectUses } from './uses';
import { valueTerm } from './value-terms';

const DECLARATIONS = [
  ts.SyntaxKind.ClassDeclaration,
  ts.SyntaxKind.ClassExpression,
  ts.SyntaxKind.InterfaceDeclaration,
  ts.SyntaxKind.TypeAliasDeclaration,
  ts.SyntaxKind.EnumDeclaration,
  ts.SyntaxKind.FunctionDeclaration,
  ts.SyntaxKind.FunctionExpression,
  ts.SyntaxKind.ArrowFunction,
  ts.SyntaxKind.MethodDeclaration,
  ts.SyntaxKind.MethodSignature,
  ts.SyntaxKind.Constructor,
  ts.SyntaxKind.GetAccessor,
  ts.SyntaxKind.SetAccessor,
];

/** Computes each key's term once. A term that depends on itself, as in `a = a.next`, is unknown on the way round. */
function once<Key>(compute: (key: Key) => TermId): (key: Key) => TermId {
  const known = new Map<Key, TermId>();
  return (key) => {
    let term = known.get(key);
    if (term === undefined) {
      known.set(key, UNKNOWN);
      known.set(key, (term = compute(key)));
    }
    return term;
  };
}

function createBuilder(source: Source, table: SlotTable): Builder {
  const types = once((node: ts.TypeNode) => typeTerm(builder, node));
  const composite = once((node: ts.Expression) => valueTerm(builder, node));
  const bindings = {
    value: once((binding: Binding) => bindingTerm(builder, binding, 'value')),
    type: once((binding: Binding) => bindingTerm(builder, binding, 'type')),
  };
  const builder: Builder = {
    source,
    scopes: scopesOf(source),
    terms: new TermTable(),
    slots: table.slots,
    slotOf: (node) => table.slotOf(node),
    // A chain of calls is met once for each of its links.
    value: (node) => (node.kind === ts.SyntaxKind.CallExpression ? composite(node) : valueTerm(builder, node)),
    type: (node) => (node ? types(node) : UNKNOWN),
    binding: (binding, meaning) => bindings[meaning](binding),
    documented: (node, tag, name) => docs.typeOf(node, tag, name),
  };
  const docs = new DocTypes(builder);
  docs.declareAll();
  return builder;
}

/** The declaration that a member is written in. */
function ownerOf(builder: Builder, member: ts.Node): SlotId | undefined {
  const holder = withWrappers(member).parent;
  const body = ts.isPropertyAssignment(holder) || ts.isPropertyDeclaration(holder) ? holder.parent : holder;
  if (ts.isClassLike(body) || ts.isInterfaceDeclaration(body)) return builder.slotOf(body);
  if (!ts.isObjectLiteralExpression(body)) return undefined;
  // The literal needs a slot of its own too, to be found as an implementation of its type.
  builder.slotOf(body);
  const variable = withWrappers(body).parent;
  return ts.isVariableDeclaration(variable) && isVariableSymbol(variable) ? builder.slotOf(variable) : undefined;
}

/** Gives every symbol its slot. Returns the nodes whose code belongs to each. */
function declareSymbols(builder: Builder): Map<ts.Node, SlotId> {
  const { source, slots } = builder;
  const owners = new Map<ts.Node, SlotId>();
  for (const node of DECLARATIONS.flatMap((kind) => source.all(kind))) {
    const name = isFunction(node) ? functionName(node) : undefined;
    if (isFunction(node) && !name) continue;
    const id = builder.slotOf(node);
    const declared = slots[id]?.declared;
    if (!declared) continue;
    const isHeld = name && !name.callback && (name.wrapped || ts.isVariableDeclaration(name.at.parent));
    owners.set(isHeld ? extentOf(node, name.at) : node, id);
    const owner = ownerOf(builder, node);
    if (owner !== undefined) declared.owner = owner;
  }
  for (const node of source.all<ts.VariableDeclaration>(ts.SyntaxKind.VariableDeclaration)) {
    if (isVariableSymbol(node)) builder.slotOf(node);
  }
  for (const node of source.all<ts.BindingElement>(ts.SyntaxKind.BindingElement)) {
    if (isElementSymbol(node)) builder.slotOf(node);
  }
  return owners;
}

/** The symbol whose code a node is. An inline template is its class's. */
function codeOwner(builder: Builder, owners: ReadonlyMap<ts.Node, SlotId>, node: ts.Node): SlotId {
  const { source } = builder;
  for (let outer = node.parent; outer; outer = outer.parent) {
    const owner = owners.get(outer);
    if (owner !== undefined) return owner;
  }
  const position = templateAt(source, node)?.host;
  const host =
    position === undefined ? undefined : source.all(ts.SyntaxKind.ClassDeclaration).find(({ pos }) => pos === position);
  return host ? builder.slotOf(host) : MODULE_SLOT;
}

export interface FileSymbols {
  /** The `symbols` layer. */
  layer: SymbolFacts;
  /** The layer, and whatever `termOf` has added to it since. */
  facts: SymbolFacts;
  termOf(expression: ts.Expression): TermId;
}

/** A file's definitions, exports and uses of names. */
export const extractSymbols = (source: Source): SymbolFacts => symbolsOf(withTemplates(source)).layer;

export const symbolsOf = perSource((source): FileSymbols => {
  const table = new SlotTable(source);
  const builder = createBuilder(source, table);
  const { slots, terms } = builder;
  const owners = declareSymbols(builder);
  const module = slots[MODULE_SLOT];
  if (module) fillExports(builder, module, source.tree.statements, false);
  const assignments = collectAssignments(builder);
  const passes = collectPasses(builder);
  const ownerAt = (node: ts.Node): SlotId => codeOwner(builder, owners, node);
  const uses = collectUses(builder, ownerAt);
  const sites = JSON.stringify(collectSites(builder, ownerAt));
  const urls = componentOptions(source, 'templateUrl').map(({ host, value }) => ({
    url: value.text,
    host: builder.slotOf(host),
    line: source.lineOf(value),
  }));
  let filled = 0;
  // Filling one slot may add others.
  const fill = (): void => {
    for (let next = table.unfilled[filled]; next; next = table.unfilled[++filled]) {
      fillSlot(builder, ...next);
      fillTexts(builder, ...next);
    }
  };
  fill();
  if (module && (isMarkup(source.dialect) || (assignments.commonjs && lendsExports(builder)))) module.open = true;
  for (const id of table.overloaded) {
    const arity = slots[id]?.arity;
    if (arity) arity[1] = -1;
  }
  const facts: SymbolFacts = { slots, terms: terms.rows, uses: JSON.stringify(uses), passes, sites, ...assignments };
  facts.templateStart = builder.source.templates?.[0]?.start;
  if (urls.length > 0) facts.templateUrls = urls;
  markExported(facts);
  for (const { is, declared } of usesServer(source.tree) ? slots : [])
    if (declared?.exported && (is === 'function' || is === 'variable')) declared.serverAction = true;
  const termOf = (expression: ts.Expression): TermId => {
    const term = builder.value(expression);
    fill();
    return term;
  };
  return { layer: { ...facts, slots: [...slots], terms: [...terms.rows] }, facts, termOf };
});
