import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import {
  calledName,
  callsNamed,
  contains,
  isCall,
  nullishName,
  receiverOf,
  within,
} from '../../../semantics/flow/expressions';
import type { Path } from '../../../semantics/flow/paths';
import { admitsMissing, dominates, stepsBetween, type Step } from '../../../semantics/flow/steps';
import { isFunction } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { quote, SCORE, type Report } from '../report';

const isPause = ({ kind, node }: Step): boolean =>
  kind === 'await' || (kind === 'call' && isCall(node) && calledName(node) === 'emit');

/** Where other code can run between a test and a step that relies on it. A callback runs after its creator has returned. */
function pauseBetween(test: Step, later: Step): ts.Node | undefined {
  if (test.body === later.body) return stepsBetween(test, later).find(isPause)?.node;
  const call = later.body.node.parent;
  return isCall(call) &&
    /^(?:then|setTimeout|setInterval|nextTick|requestAnimationFrame|finally)$/.test(calledName(call))
    ? call.expression
    : undefined;
}

/** Where the file takes a field or an entry away. */
function removalOf(source: Source, path: Path): ts.Node | undefined {
  const table = path.kind === 'call' ? path.parent?.parent : undefined;
  if (table)
    return callsNamed(source, 'delete', 'clear').find(
      (call) => flowOf(source).paths.of(receiverOf(call) ?? call) === table,
    );
  const siblings = path.kind === 'element' ? [...(path.parent?.children?.values() ?? [])] : [path];
  const removes = ({ node, value, body }: Step): boolean =>
    ts.isDeleteExpression(node.parent) ||
    (!!value &&
      !!nullishName(value) &&
      !ts.isConstructorDeclaration(body.node) &&
      !ts.isVariableDeclaration(node.parent));
  return siblings.flatMap(({ writes }) => writes ?? []).find(removes)?.node;
}

function* vanishing(source: Source, path: Path): Generator<Report> {
  // `has(key)` is the test for `get(key)`.
  const asked =
    path.kind === 'call' && path.parent?.name === 'get'
      ? path.parent.parent?.children?.get('has')?.children?.get(path.name)
      : path;
  const proofs = asked?.tests?.filter(({ presence }) => presence === 'present' || presence?.startsWith('not-'));
  const removal = proofs && removalOf(source, path);
  for (const use of removal ? (path.uses ?? []) : []) {
    const test = proofs?.findLast((step) => dominates(step, use, true));
    const pause = test && pauseBetween(test, use);
    if (!test || !pause || !removal || (path.kind !== 'call' && contains(use.body.node, removal))) continue;
    const reason = `${quote(use.node)} was tested before other code got to run, and that code can remove it, so this may throw a TypeError.`;
    yield {
      at: use.node,
      score: SCORE.lead,
      reason,
      evidence: [
        [test.node, 'it is tested here'],
        [pause, 'other code runs here'],
        [removal, 'it is removed here'],
      ],
    };
    return;
  }
}

/** `if (!cache) cache = await make()`: two callers both find it empty. */
function* doubleCreation(path: Path): Generator<Report> {
  for (const write of path.writes ?? []) {
    if (!write.value || !ts.isAwaitExpression(write.value)) continue;
    const test = path.tests?.find((step) => admitsMissing(step) && step.body === write.body && dominates(step, write));
    if (!test) continue;
    const reason = `${quote(write.node)} stays empty during the await, so a second caller passes the same test and the work is done twice. Store the promise.`;
    yield { at: write.node, score: SCORE.weakLead, reason, evidence: [[test.node, 'it is tested here']] };
  }
}

/** In `Promise.all([write(key), …read(key)…])` the read need not see the write. */
function* concurrentReads(source: Source): Generator<Report> {
  for (const all of callsNamed(source, 'all')) {
    const [list] = all.arguments;
    if (!list || !ts.isArrayLiteralExpression(list)) continue;
    const calls = within<ts.CallExpression>(source, list, ts.SyntaxKind.CallExpression).filter(
      (call) => call.arguments[0] && !isFunction(call.arguments[0]),
    );
    const subject = (call: ts.CallExpression): string =>
      `${receiverOf(call)?.getText()} ${call.arguments[0]?.getText()}`;
    for (const write of calls.filter((call) =>
      /^(?:set|add|insert|update|incr|decr|remove|delete|write|save)|(?:Add|Remove|Incr\w*)$/.test(calledName(call)),
    )) {
      const read = calls.find(
        (call) =>
          call !== write &&
          /^(?:get|count|read|find)|(?:Card|Count)$/.test(calledName(call)) &&
          subject(call) === subject(write),
      );
      if (!read) continue;
      const reason = `${quote(read)} runs at the same time as a write to the same key, so it may give the value from before the write.`;
      yield { at: read, score: SCORE.lead, reason, evidence: [[write, 'the write']] };
    }
  }
}

export function* staleAcrossYield(source: Source): Generator<Report> {
  for (const path of flowOf(source).paths.all) {
    const { root } = path;
    if (root.kind !== 'this' && root.binding?.scope !== source.tree) continue;
    if (path.uses) yield* vanishing(source, path);
    if (path.tests) yield* doubleCreation(path);
  }
  yield* concurrentReads(source);
}
