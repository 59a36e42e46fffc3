import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  contains,
  isAsync,
  isCall,
  isLogical,
  isTested,
  operatorOf,
  receiverOf,
  seenThrough,
  soleValue,
  within,
} from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import type { Cfg, CfgNode } from '../../../semantics/flow/cfg';
import { ARRAY } from '../../../semantics/libraries/library';
import { behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { callTaking, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { isSameExpression } from '../same-expression';

/** Whether another run of the same function can see a variable or a field, and whether runs are known to overlap. */
function sharing(source: Source, { root }: AccessPath, { ast: fn }: Cfg): 'overlapping' | 'shared' | undefined {
  if (root.kind === 'this') return 'shared';
  if (!root.binding || contains(fn, root.binding.scope)) return undefined;
  const consumer = callTaking(fn);
  const behaviour = consumer && behaviourOf(source, consumer);
  // An array's method starts all its callbacks before any has finished.
  if (behaviour?.callback?.runs === 'now' && !behaviour.folds) return 'overlapping';
  const isTopLevel = ts.isSourceFile(root.binding.scope);
  // An unknown function that is given the callback may be a lock or a queue.
  if (consumer) return isTopLevel || behaviour?.callback ? 'shared' : undefined;
  return isTopLevel ? 'overlapping' : 'shared';
}

/** A test or a wait before the read may keep a second run out, and a `finally` may let it in again. */
function mayBeSerialised(source: Source, { ast: fn, nodes }: Cfg, read: ts.Node): boolean {
  const isOwn = (path?: AccessPath): boolean => !path || (!!path.root.binding && contains(fn, path.root.binding.scope));
  return (
    nodes.some(({ kind, ast, path }) => ast.end <= read.pos && kind === 'test' && !isOwn(path)) ||
    within<ts.TryStatement>(source, fn, ts.SyntaxKind.TryStatement).some(({ finallyBlock }) => finallyBlock)
  );
}

const readsIn = (source: Source, node: ts.Node): ts.Expression[] =>
  [ts.SyntaxKind.Identifier, ts.SyntaxKind.PropertyAccessExpression, ts.SyntaxKind.ElementAccessExpression].flatMap(
    (kind) => within<ts.Expression>(source, node, kind as ts.Expression['kind']),
  );

/** The value is computed from the old one, and is not simply that one put back. */
const combines = (source: Source, value: ts.Expression): boolean =>
  (ts.isBinaryExpression(value) && !isLogical(value)) ||
  ts.isArrayLiteralExpression(value) ||
  ts.isObjectLiteralExpression(value) ||
  ts.isTemplateExpression(value) ||
  (isCall(value) && behaviourOf(source, value).returns === ARRAY);

/** The earliest read of the state that the written value is built from. */
function staleRead(
  source: Source,
  value: ts.Expression,
  cfg: Cfg,
  isRead: (node: ts.Expression) => boolean,
  depth = 0,
): ts.Node | undefined {
  for (const node of [
    ...readsIn(source, value),
    ...within<ts.CallExpression>(source, value, ts.SyntaxKind.CallExpression),
  ]) {
    if (ts.isPropertyAccessExpression(node.parent) && node.parent.name === node) continue;
    if (isRead(node) && !isTested(node)) return node;
    const binding = depth < 2 ? scopesOf(source).bindingOf(node) : undefined;
    const copied = binding && contains(cfg.ast, binding.scope) ? soleValue(binding) : undefined;
    const found = copied && staleRead(source, copied, cfg, isRead, depth + 1);
    if (found) return found;
  }
  return undefined;
}

function report(
  source: Source,
  write: CfgNode,
  target: ts.Node,
  read: ts.Node | undefined,
  firm: boolean,
): Report | undefined {
  const pause =
    read &&
    write.cfg.nodes.find(({ kind, id, ast: node }) => kind === 'await' && id < write.id && node.pos >= read.end);
  if (!read || !pause) return undefined;
  return {
    at: target,
    score: firm && !mayBeSerialised(source, write.cfg, read) ? SCORE.firm : SCORE.lead,
    reason: `${quote(target)} is read before an await and written from that old value after it, so of two overlapping runs one update is lost.`,
    evidence: [
      [read, 'it is read here'],
      [pause.ast, 'other code runs here'],
    ],
  };
}

function assignment(source: Source, write: CfgNode, path: AccessPath, firm: boolean): Report | undefined {
  const { paths } = flowOf(source);
  const { parent } = write.ast;
  const operator = operatorOf(parent) ?? ts.SyntaxKind.Unknown;
  if (operator < ts.SyntaxKind.EqualsToken || operator > ts.SyntaxKind.SlashEqualsToken) return undefined;
  const value = unwrap((parent as ts.BinaryExpression).right);
  // `a += await b` reads `a` first.
  if (operator !== ts.SyntaxKind.EqualsToken) return report(source, write, write.ast, write.ast, firm);
  if (!combines(source, seenThrough(source, value))) return undefined;
  const waits = within(source, value, ts.SyntaxKind.AwaitExpression).length > 0;
  // A value that is built on the present state loses nothing.
  if (!waits && readsIn(source, value).some((node) => paths.of(node) === path)) return undefined;
  return report(
    source,
    write,
    write.ast,
    staleRead(source, value, write.cfg, (node) => paths.of(node) === path),
    firm,
  );
}

/** `map.set(key, old + 1)`, where `old` came from `map.get(key)`. */
function setter(source: Source, node: CfgNode, map: AccessPath, firm: boolean): Report | undefined {
  const call = node.ast as ts.CallExpression;
  const [key, value] = call.arguments;
  if (calledApi(source, call)?.id !== 'language:Map#set' || !key || !value) return undefined;
  if (!combines(source, seenThrough(source, value))) return undefined;
  const { paths } = flowOf(source);
  const isGet = (read: ts.Expression): boolean =>
    isCall(read) &&
    calledApi(source, read)?.id === 'language:Map#get' &&
    paths.of(receiverOf(read) ?? read) === map &&
    read.arguments.some((other) => isSameExpression(source, other, key));
  return report(source, node, receiverOf(call) ?? call, staleRead(source, value, node.cfg, isGet), firm);
}

export const lostUpdate = defineDetector({
  name: 'lost-update',
  tier: 'firm',
  pattern: 'race_condition',
  summary: 'Shared state is read before an await and written back after it.',
  details:
    "Firm for a module's variable, and for one that the callbacks of an array's method share. A field is a lead.",
  leavesAlone: 'Locals; a value that is saved and restored',
  *check(source) {
    for (const cfg of source.all(ts.SyntaxKind.AwaitExpression).length > 0 ? flowOf(source).cfgs.values() : []) {
      let paused = false;
      for (const cfgNode of isAsync(cfg.ast) ? cfg.nodes : []) {
        const { kind, path, ast: node } = cfgNode;
        paused ||= kind === 'await';
        const shared = paused && path && (kind === 'write' || kind === 'call') && sharing(source, path, cfg);
        if (!shared) continue;
        const firm = shared === 'overlapping';
        const found =
          kind === 'write'
            ? assignment(source, cfgNode, path, firm)
            : isCall(node) && setter(source, cfgNode, path, firm);
        if (found) yield found;
      }
    }
  },
});
