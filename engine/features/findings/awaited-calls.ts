import ts from 'typescript';
import { flowOf } from '../../semantics/flow/build-cfg';
import { calledName, isCall, receiverOf } from '../../semantics/flow/expressions';
import type { AccessPath } from '../../semantics/flow/access-paths';
import { perSource, type Source } from '../../syntax/parse';

/** A module with this many awaited methods, and no other, is taken to be asynchronous throughout. */
const METHODS_OF_A_CLIENT = 3;

/** Names that any collection has say nothing. */
const isTelling = (name: string): boolean =>
  !(name in Array.prototype) && !/^(?:get|has|test|match|exec|)$|Sync$/.test(name);

const awaitedCalls = perSource((source) => {
  const byName = new Map<string, ts.CallExpression>();
  const byReceiver = new Map<AccessPath, Map<string, ts.CallExpression>>();
  for (const { expression: call } of source.all<ts.AwaitExpression>(ts.SyntaxKind.AwaitExpression)) {
    if (!isCall(call) || !isTelling(calledName(call))) continue;
    byName.set(calledName(call), call);
    const receiver = receiverOf(call);
    const path = receiver && flowOf(source).paths.of(receiver);
    if (path?.binding?.scope === source.tree)
      byReceiver.set(path, (byReceiver.get(path) ?? new Map<string, ts.CallExpression>()).set(calledName(call), call));
  }
  return { byName, byReceiver };
});

/** An awaited call in the same file that suggests that this one gives a promise too. */
export function awaitedNamesake(source: Source, call: ts.CallExpression): ts.CallExpression | undefined {
  const { byName, byReceiver } = awaitedCalls(source);
  if (byName.size === 0 || !isTelling(calledName(call))) return undefined;
  const receiver = receiverOf(call);
  const same = byName.get(calledName(call));
  if (same?.arguments.length === call.arguments.length && !receiverOf(same) === !receiver) return same;
  const path = receiver && flowOf(source).paths.of(receiver);
  const awaited = path && byReceiver.get(path);
  const others = [...(awaited ? (path.children?.keys() ?? []) : [])].filter((name) => !awaited?.has(name));
  return awaited && awaited.size >= METHODS_OF_A_CLIENT && others.length <= 1 ? [...awaited.values()][0] : undefined;
}
