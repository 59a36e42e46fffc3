import ts from 'typescript';
import { NodeTable } from '../../syntax/node-table';
import { isPlainAssignment, memberPath, thisHolder, unwrap } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { scopesOf, type Binding } from '../../syntax/scopes';
import { soleValue } from './expressions';
import type { Cfg, CfgNode } from './cfg';

/**
 * A way to name a value: `a`, `this.b`, `a.b[key]`, `a.get("b")`. Two expressions that spell the same path from the
 * same variable share one object, which lists all that the file does with it, in the order of evaluation.
 */
export class AccessPath {
  readonly root: AccessPath;
  children?: Map<string, AccessPath>;
  /** The nodes that throw if this path is nullish. */
  dereferences?: CfgNode[];
  /** Both branches of each test of this path. */
  tests?: CfgNode[];
  writes?: CfgNode[];
  /** The nodes at which `?.` follows this path. */
  optionalAccesses?: CfgNode[];
  /** How many times the file calls it. */
  calls = 0;
  /** The calls of its methods. */
  methodCalls?: CfgNode[];
  /** The CFG that holds all its writes, if one does. */
  writer?: Cfg;
  /** The id of the last node that tests it, or that reads it with `?.`. */
  lastAsked = 0;

  constructor(
    readonly id: number,
    readonly kind: 'variable' | 'global' | 'this' | 'member' | 'element' | 'call',
    readonly name: string,
    readonly parent: AccessPath | undefined,
    readonly binding?: Binding,
    /** The paths that its computed key or its arguments read. */
    readonly keys?: AccessPath[],
  ) {
    this.root = parent?.root ?? this;
  }

  /** True for the path itself and for all that it is reached through. */
  isWithin(holder: AccessPath): boolean {
    return this === holder || !!this.parent?.isWithin(holder);
  }

  /** True for the path itself and for all that it is reached through or keyed by. */
  dependsOn(other: AccessPath): boolean {
    return this === other || !!this.parent?.dependsOn(other) || !!this.keys?.some((key) => key.dependsOn(other));
  }
}

const MAX_CALL_ARGUMENTS = 3;

export class AccessPaths {
  readonly all: AccessPath[] = [];
  private readonly roots = new Map<Binding | ts.Node | string, AccessPath>();
  private readonly bindingOf: (identifier: ts.Node) => Binding | undefined;
  private readonly known: NodeTable<AccessPath | null>;

  constructor(source: Source) {
    this.known = new NodeTable(source);
    this.bindingOf = scopesOf(source).bindingOf;
  }

  of(expression: ts.Expression): AccessPath | undefined {
    let path = this.known.get(expression);
    if (path === undefined) this.known.set(expression, (path = this.find(unwrap(expression)) ?? null));
    return path ?? undefined;
  }

  private find(node: ts.Expression): AccessPath | undefined {
    switch (node.kind) {
      case ts.SyntaxKind.Identifier:
        return this.ofName(node as ts.Identifier);
      case ts.SyntaxKind.ThisKeyword:
        return this.ofThis(node);
      case ts.SyntaxKind.PropertyAccessExpression:
      case ts.SyntaxKind.ElementAccessExpression:
        return this.ofAccess(this.of((node as ts.AccessExpression).expression), node as ts.AccessExpression);
      case ts.SyntaxKind.CallExpression:
        return this.ofCall(node as ts.CallExpression);
      default:
        return undefined;
    }
  }

  ofName(identifier: ts.Identifier): AccessPath {
    const binding = this.bindingOf(identifier);
    const key = binding ?? identifier.text;
    let path = this.roots.get(key);
    if (path) return path;
    const alias = soleValue(binding);
    path =
      alias?.kind === ts.SyntaxKind.ThisKeyword
        ? this.ofThis(alias)
        : this.add(binding ? 'variable' : 'global', identifier.text, undefined, binding);
    this.roots.set(key, path);
    return path;
  }

  /** One path for all the methods of a class, a prototype or an object. */
  ofThis(node: ts.Node): AccessPath {
    const key = ownerKey(thisHolder(node));
    let path = this.roots.get(key);
    if (!path) this.roots.set(key, (path = this.add('this', 'this', undefined)));
    return path;
  }

  private ofAccess(parent: AccessPath | undefined, node: ts.AccessExpression): AccessPath | undefined {
    if (!parent) return undefined;
    if (node.kind === ts.SyntaxKind.PropertyAccessExpression) return this.child(parent, 'member', node.name.text);
    const key = node.argumentExpression;
    if (ts.isStringLiteralLike(key)) return this.child(parent, 'member', key.text);
    const keys: AccessPath[] = [];
    const spelled = this.spell(key, keys);
    return spelled === undefined ? undefined : this.child(parent, 'element', `[${spelled}]`, keys);
  }

  private ofCall(call: ts.CallExpression): AccessPath | undefined {
    const callee = call.arguments.length <= MAX_CALL_ARGUMENTS ? this.of(call.expression) : undefined;
    if (!callee) return undefined;
    const keys: AccessPath[] = [];
    const spelled = call.arguments.map((argument) => this.spell(argument, keys));
    return spelled.includes(undefined) ? undefined : this.child(callee, 'call', `(${spelled.join()})`, keys);
  }

  private spell(node: ts.Expression, keys: AccessPath[]): string | undefined {
    if (ts.isLiteralExpression(node)) return `"${node.text}`;
    if (ts.isBinaryExpression(node) && node.operatorToken.kind < ts.SyntaxKind.FirstAssignment) {
      const [left, right] = [this.spell(node.left, keys), this.spell(node.right, keys)];
      return left && right && `${left} ${node.operatorToken.kind} ${right}`;
    }
    const path = this.of(node);
    if (path) keys.push(path);
    return path && `${path.id}`;
  }

  private child(parent: AccessPath, kind: AccessPath['kind'], name: string, keys?: AccessPath[]): AccessPath {
    let path = parent.children?.get(name);
    if (!path) (parent.children ??= new Map()).set(name, (path = this.add(kind, name, parent, undefined, keys)));
    return path;
  }

  private add(
    kind: AccessPath['kind'],
    name: string,
    parent: AccessPath | undefined,
    binding?: Binding,
    keys?: AccessPath[],
  ): AccessPath {
    const path = new AccessPath(this.all.length, kind, name, parent, binding, keys);
    this.all.push(path);
    return path;
  }
}

function ownerKey(holder: ts.Node | undefined): ts.Node | string {
  if (!holder) return 'this';
  const { parent } = holder;
  if (holder.kind === ts.SyntaxKind.FunctionDeclaration) {
    const { name } = holder as ts.FunctionDeclaration;
    return name && /^[A-Z]/.test(name.text) ? `${name.text}.prototype` : holder;
  }
  if (holder.kind !== ts.SyntaxKind.FunctionExpression) return parent;
  if (parent.kind === ts.SyntaxKind.PropertyAssignment) return parent.parent;
  const target = isPlainAssignment(parent) ? memberPath(parent.left) : undefined;
  return target?.[1] === 'prototype' ? `${target[0]}.prototype` : holder;
}
