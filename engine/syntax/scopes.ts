import ts from 'typescript';
import { NodeTable } from './node-table';
import { isFunction, isWritten } from './nodes';
import { perSource, type Source } from './parse';
import { meaningOf } from './references';

export type BindingKind =
  | 'var'
  | 'let'
  | 'const'
  | 'parameter'
  | 'catch'
  | 'function'
  | 'class'
  | 'import'
  | 'enum'
  | 'enum-member'
  | 'namespace'
  | 'type';

export interface Binding {
  name: string;
  /** Of the first declaration. `type` is an interface, an alias or a type parameter. */
  kind: BindingKind;
  /** The declaring names; each one's parent is the declaration. Overloads and repeated `var`s give several. */
  declarations: ts.Identifier[];
  /** The node whose scope holds it: the file, a function, a block, a loop, a class. */
  scope: ts.Node;
  /** Every use as a value, reads and writes, in source order. */
  references: ts.Identifier[];
  /** The references that assign to it. An initialiser is not among them. */
  writes: ts.Identifier[];
}

export interface Scopes {
  /** The binding that an identifier uses or declares. Undefined for a global, a property name or a label. */
  bindingOf(identifier: ts.Node): Binding | undefined;
  /** What a name would mean at a node. */
  lookUp(name: string, at: ts.Node, meaning?: 'value' | 'type'): Binding | undefined;
  bindings: readonly Binding[];
  /** Uses as a value of names that no scope declares. */
  free: ReadonlyMap<string, readonly ts.Identifier[]>;
}

type Tables = NodeTable<Map<string, Binding>>;

function isVarScope(node: ts.Node): boolean {
  const { kind } = node;
  return (
    isFunction(node) ||
    kind === ts.SyntaxKind.SourceFile ||
    kind === ts.SyntaxKind.ModuleBlock ||
    kind === ts.SyntaxKind.ClassStaticBlockDeclaration
  );
}

function isBlockScope(node: ts.Node): boolean {
  switch (node.kind) {
    case ts.SyntaxKind.Block:
    case ts.SyntaxKind.CaseBlock:
    case ts.SyntaxKind.ForStatement:
    case ts.SyntaxKind.ForInStatement:
    case ts.SyntaxKind.ForOfStatement:
      return true;
    default:
      return isVarScope(node);
  }
}

function nearest(node: ts.Node, isScope: (node: ts.Node) => boolean): ts.Node {
  let scope = node.parent;
  while (!isScope(scope)) scope = scope.parent;
  return scope;
}

/** A function's body is one scope with its parameters as far as `var` and function declarations go. */
function functionScope(node: ts.Node): ts.Node {
  const scope = nearest(node, isBlockScope);
  return isFunction(scope.parent ?? scope) ? scope.parent : scope;
}

type Declare = (name: ts.Node | undefined, kind: BindingKind, scope: ts.Node) => void;

function declareAll(source: Source, declare: Declare): void {
  const named = (kind: ts.SyntaxKind): readonly ts.NamedDeclaration[] => source.all<ts.NamedDeclaration>(kind);
  const inBlock = (kind: ts.SyntaxKind, as: BindingKind): void => {
    for (const node of named(kind)) declare(node.name, as, nearest(node, isBlockScope));
  };
  for (const node of named(ts.SyntaxKind.Parameter)) declare(node.name, 'parameter', node.parent);
  for (const node of named(ts.SyntaxKind.FunctionDeclaration)) declare(node.name, 'function', functionScope(node));
  inBlock(ts.SyntaxKind.ClassDeclaration, 'class');
  for (const node of named(ts.SyntaxKind.VariableDeclaration)) {
    const { flags, kind } = node.parent;
    if (kind === ts.SyntaxKind.CatchClause) declare(node.name, 'catch', node.parent);
    else if (!(flags & ts.NodeFlags.BlockScoped)) declare(node.name, 'var', nearest(node, isVarScope));
    else declare(node.name, flags & ts.NodeFlags.Let ? 'let' : 'const', nearest(node, isBlockScope));
  }
  inBlock(ts.SyntaxKind.ImportClause, 'import');
  inBlock(ts.SyntaxKind.ImportSpecifier, 'import');
  inBlock(ts.SyntaxKind.NamespaceImport, 'import');
  inBlock(ts.SyntaxKind.ImportEqualsDeclaration, 'import');
  inBlock(ts.SyntaxKind.EnumDeclaration, 'enum');
  inBlock(ts.SyntaxKind.InterfaceDeclaration, 'type');
  inBlock(ts.SyntaxKind.TypeAliasDeclaration, 'type');
  inBlock(ts.SyntaxKind.ModuleDeclaration, 'namespace');
  for (const node of named(ts.SyntaxKind.EnumMember)) declare(node.name, 'enum-member', node.parent);
  for (const node of named(ts.SyntaxKind.ClassExpression)) declare(node.name, 'class', node);
  for (const node of named(ts.SyntaxKind.FunctionExpression)) declare(node.name, 'function', node);
  for (const node of named(ts.SyntaxKind.TypeParameter)) {
    declare(
      node.name,
      'type',
      ts.isInferTypeNode(node.parent) ? (ts.findAncestor(node, ts.isConditionalTypeNode) ?? node.parent) : node.parent,
    );
  }
}

function tableOf(tables: Tables, scope: ts.Node): Map<string, Binding> {
  let table = tables.get(scope);
  if (!table) tables.set(scope, (table = new Map<string, Binding>()));
  return table;
}

function search(tables: Tables, name: string, at: ts.Node): Binding | undefined {
  for (let node: ts.Node | undefined = at; node; node = node.parent) {
    const binding = tables.get(node)?.get(name);
    if (binding) return binding;
    const { kind } = node;
    // A decorator or computed name is evaluated outside the member it stands on.
    if (kind === ts.SyntaxKind.Decorator || kind === ts.SyntaxKind.ComputedPropertyName) {
      node = node.parent.kind === ts.SyntaxKind.Parameter ? node.parent.parent : node.parent;
    }
  }
  return undefined;
}

const TYPE_KINDS: ReadonlySet<BindingKind> = new Set(['type', 'class', 'import', 'enum', 'namespace']);

/** Binds every identifier of a file. Values and types are separate name spaces, as in TypeScript. */
export const scopesOf = perSource((source): Scopes => {
  const values: Tables = new NodeTable(source);
  const types: Tables = new NodeTable(source);
  const bound = new NodeTable<Binding>(source);
  const bindings: Binding[] = [];
  const free = new Map<string, ts.Identifier[]>();

  const declare: Declare = (name, kind, scope) => {
    if (!name) return;
    if (name.kind === ts.SyntaxKind.ObjectBindingPattern || name.kind === ts.SyntaxKind.ArrayBindingPattern) {
      for (const element of (name as ts.BindingPattern).elements)
        declare((element as ts.BindingElement).name, kind, scope);
    }
    if (name.kind !== ts.SyntaxKind.Identifier) return;
    const { text } = name as ts.Identifier;
    const table = tableOf(kind === 'type' ? types : values, scope);
    let binding = table.get(text);
    if (!binding) {
      binding = { name: text, kind, declarations: [], scope, references: [], writes: [] };
      table.set(text, binding);
      bindings.push(binding);
      if (TYPE_KINDS.has(kind) && !tableOf(types, scope).has(text)) tableOf(types, scope).set(text, binding);
    }
    binding.declarations.push(name as ts.Identifier);
    bound.set(name, binding);
  };
  declareAll(source, declare);

  // Sloppy-mode JavaScript lifts a function out of its block.
  for (const node of source.typed ? [] : source.all<ts.FunctionDeclaration>(ts.SyntaxKind.FunctionDeclaration)) {
    const binding = node.name && bound.get(node.name);
    const outer = nearest(node, isVarScope);
    if (binding && !search(values, binding.name, outer)) tableOf(values, outer).set(binding.name, binding);
  }

  for (const identifier of source.all<ts.Identifier>(ts.SyntaxKind.Identifier)) {
    const meaning = meaningOf(identifier);
    if (!meaning) continue;
    const { text, parent } = identifier;
    const binding =
      meaning === 'type'
        ? search(types, text, parent)
        : (search(values, text, parent) ?? (meaning === 'either' ? search(types, text, parent) : undefined));
    if (binding) bound.set(identifier, binding);
    if (meaning === 'type' || meaning === 'type-of') continue;
    if (binding) {
      binding.references.push(identifier);
      if (isWritten(identifier)) binding.writes.push(identifier);
    } else if (free.has(text)) free.get(text)?.push(identifier);
    else free.set(text, [identifier]);
  }

  return {
    bindingOf: (identifier) => bound.get(identifier),
    lookUp: (name, at, meaning) => search(meaning === 'type' ? types : values, name, at),
    bindings,
    free,
  };
});
