import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import {
  calledName,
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
import { callTaking, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE, type Report } from '../detector';

const SERIALISED =
  /\b(?:\w*(?:mutex|semaphore|transaction)\w*|\w*Lock\w*|lock\w*|acquire|runExclusive|enqueue|busy|in_?flight|inProgress)\b/i;

/** Another run of the same function can see it. */
function isShared({ root }: AccessPath, cfg: Cfg): boolean {
  if (root.kind === 'this') return true;
  if (!root.binding || contains(cfg.ast, root.binding.scope)) return false;
  const consumer = callTaking(cfg.ast);
  // The local of an enclosing function is shared only among callbacks that run side by side.
  return (
    ts.isSourceFile(root.binding.scope) ||
    !consumer ||
    /^(?:map|forEach|on|get|post|put|patch|use)$/.test(calledName(consumer))
  );
}

const readsIn = (source: Source, node: ts.Node): ts.Expression[] =>
  [ts.SyntaxKind.Identifier, ts.SyntaxKind.PropertyAccessExpression, ts.SyntaxKind.ElementAccessExpression].flatMap(
    (kind) => within<ts.Expression>(source, node, kind as ts.Expression['kind']),
  );

/** The value is computed from the old one, and is not simply that one put back. */
const combines = (value: ts.Expression): boolean =>
  (ts.isBinaryExpression(value) && !isLogical(value)) ||
  ts.isArrayLiteralExpression(value) ||
  ts.isObjectLiteralExpression(value) ||
  ts.isTemplateExpression(value) ||
  (isCall(value) && /^(?:concat|filter)$/.test(calledName(value)));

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
    write.cfg.nodes.find(
      ({ kind, id, ast: node }) =>
        kind === 'await' && id < write.id && node.end >= read.end && (node.pos >= read.end || !firm),
    );
  if (!read || !pause) return undefined;
  const guarded = SERIALISED.test(write.cfg.ast.getText(source.tree));
  return {
    at: target,
    score: firm && !guarded ? SCORE.firm : SCORE.weakLead,
    reason: `${quote(target)} is read before an await and written from that old value after it, so of two overlapping runs one update is lost.`,
    evidence: [
      [read, 'it is read here'],
      [pause.ast, 'other code runs here'],
    ],
  };
}

function assignment(source: Source, write: CfgNode, path: AccessPath): Report | undefined {
  const { paths } = flowOf(source);
  const { parent } = write.ast;
  const operator = operatorOf(parent) ?? ts.SyntaxKind.Unknown;
  if (operator < ts.SyntaxKind.EqualsToken || operator > ts.SyntaxKind.SlashEqualsToken) return undefined;
  const value = unwrap((parent as ts.BinaryExpression).right);
  // `a += await b` reads `a` first.
  if (operator !== ts.SyntaxKind.EqualsToken) return report(source, write, write.ast, write.ast, true);
  if (!combines(seenThrough(source, value))) return undefined;
  const waits = within(source, value, ts.SyntaxKind.AwaitExpression).length > 0;
  // A value that is built on the present state loses nothing.
  if (!waits && readsIn(source, value).some((node) => paths.of(node) === path)) return undefined;
  return report(
    source,
    write,
    write.ast,
    staleRead(source, value, write.cfg, (node) => paths.of(node) === path),
    true,
  );
}

/** `store.set(key, old + 1)`, where `old` came from `store.get(key)`. */
function setter(source: Source, cfgNode: CfgNode, store: AccessPath): Report | undefined {
  const call = cfgNode.ast as ts.CallExpression;
  const [key, value] = call.arguments;
  if (calledName(call) !== 'set' || !key || !value || !combines(seenThrough(source, value))) return undefined;
  const { paths } = flowOf(source);
  const isGet = (node: ts.Expression): boolean =>
    isCall(node) &&
    calledName(node) === 'get' &&
    paths.of(receiverOf(node) ?? node) === store &&
    node.arguments[0]?.getText() === key.getText();
  const read = staleRead(source, value, cfgNode.cfg, isGet);
  const target = receiverOf(call) ?? call;
  return report(source, cfgNode, target, read, true) ?? report(source, cfgNode, target, read, false);
}

export const lostUpdate = defineDetector({
  name: 'lost-update',
  tier: 'firm',
  pattern: 'race_condition',
  summary: 'Shared state is read before an await and written back after it.',
  leavesAlone: 'Locals; a value that is saved and restored',
  *check(source) {
    for (const cfg of source.all(ts.SyntaxKind.AwaitExpression).length > 0 ? flowOf(source).cfgs.values() : []) {
      let paused = false;
      for (const cfgNode of isAsync(cfg.ast) ? cfg.nodes : []) {
        const { kind, path, ast: node } = cfgNode;
        paused ||= kind === 'await';
        if (!paused || !path || (kind !== 'write' && kind !== 'call') || !isShared(path, cfg)) continue;
        const found =
          kind === 'write'
            ? assignment(source, cfgNode, path)
            : isCall(node)
              ? setter(source, cfgNode, path)
              : undefined;
        if (found) yield found;
      }
    }
  },
});
