import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { isDiscarded } from '../../../semantics/flow/calls';
import { contains, isCall, nullishName, ownNodes, receiverOf, within } from '../../../semantics/flow/expressions';
import { TRUTHY } from '../../../semantics/flow/facts';
import { apiOf, behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { callTaking, isFunction, unwrap } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { scopesOf, type Binding } from '../../../syntax/scopes';
import { calledName } from '../../../semantics/flow/expressions';
import type { Api } from '../../../semantics/libraries/api';
import { defineDetector, quote, SCORE, type Report } from '../detector';
import { callsWith } from '../library-calls';
import { conditionsAround, statementsAfter } from '../statements';

function rootOf(source: Source, call: ts.CallExpression): Binding | undefined {
  const receiver = receiverOf(call);
  return receiver && isCall(receiver) ? rootOf(source, receiver) : receiver && scopesOf(source).bindingOf(receiver);
}

/** The variables that hold a response, each with its type. One call that a library file recognises shows it for all. */
const responsesOf = perSource((source) => {
  const types = new Map<Binding, Api>();
  for (const { call, api } of callsWith(source, 'response')) {
    const binding = rootOf(source, call);
    const type = binding?.declarations[0] && (apiOf(source, binding.references[0] ?? call) ?? api.parent);
    if (binding && type) types.set(binding, type);
  }
  return types;
});

/** The response that a call completes. */
function responseSentBy(source: Source, call: ts.CallExpression): Binding | undefined {
  const binding = responsesOf(source).size > 0 ? rootOf(source, call) : undefined;
  const type = binding && responsesOf(source).get(binding);
  const { response } = calledApi(source, call)?.behaviour ?? type?.member(calledName(call)).behaviour ?? {};
  return type && response === 'sends' ? binding : undefined;
}

const calledParameter = (source: Source, call: ts.CallExpression): Binding | undefined =>
  [scopesOf(source).bindingOf(unwrap(call.expression))].find((binding) => binding?.kind === 'parameter');

/** `next`: the function that a handler is given right after its response. */
function follows(next: Binding | undefined, response: Binding): boolean {
  const { scope } = response;
  const parameters = isFunction(scope) ? scope.parameters : [];
  const place = parameters.findIndex(({ name }) => name === response.declarations[0]);
  return !!next && place >= 0 && parameters[place + 1]?.name === next.declarations[0];
}

/** What a `catch` holds, or the first parameter of a callback where it has been tested. */
function isError(source: Source, argument: ts.Expression | undefined): boolean {
  const binding = argument && scopesOf(source).bindingOf(unwrap(argument));
  if (!argument || !binding || binding.kind === 'catch') return !!binding;
  const { scope, declarations } = binding;
  const call = isFunction(scope) && scope.parameters[0]?.name === declarations[0] ? callTaking(scope) : undefined;
  const { paths } = flowOf(source);
  const isTested = paths.of(argument)?.tests?.some(({ predicate }) => predicate?.ifHolds === TRUTHY && !predicate.key);
  return !!call && !!isTested && behaviourOf(source, call).callback?.runs !== 'now';
}

type Answers = (call: ts.CallExpression) => boolean;

/** The call by which these statements answer on every route. `leaves` if some route ends without one. */
function certainAnswer(statements: readonly ts.Statement[], answers: Answers): ts.Node | 'leaves' | undefined {
  for (const statement of statements) {
    let found: ts.Node | 'leaves' | undefined;
    if (ts.isBlock(statement)) found = certainAnswer(statement.statements, answers);
    else if (ts.isTryStatement(statement)) found = certainAnswer(statement.tryBlock.statements, answers);
    else if (ts.isIfStatement(statement)) {
      const branches = [statement.thenStatement, statement.elseStatement].map((branch) =>
        certainAnswer(branch ? [branch] : [], answers),
      );
      found = branches.includes('leaves') ? 'leaves' : branches.includes(undefined) ? undefined : branches[0];
    } else if (ts.isExpressionStatement(statement) || ts.isReturnStatement(statement)) {
      const value = statement.expression && unwrap(statement.expression);
      found = value && isCall(value) && answers(value) ? value : ts.isReturnStatement(statement) ? 'leaves' : undefined;
    } else if (ts.isThrowStatement(statement) || ts.isBreakOrContinueStatement(statement)) found = 'leaves';
    if (found) return found;
  }
  return undefined;
}

function report(source: Source, call: ts.CallExpression, answers: Answers, effect: string): Report | undefined {
  const after = statementsAfter(call);
  const stop = after.findIndex((it) => ts.isReturnStatement(it) || ts.isThrowStatement(it) || ts.isBreakStatement(it));
  const reached = stop < 0 ? after : after.slice(0, stop + 1);
  const calls = reached.flatMap((it) => ownNodes<ts.CallExpression>(source, it, ts.SyntaxKind.CallExpression));
  if (calls.some((it) => behaviourOf(source, it).neverReturns && conditionsAround(it).length > 0)) return undefined;
  const certain = certainAnswer(reached, answers);
  const sure = certain === 'leaves' ? undefined : certain;
  const second =
    sure ?? reached.flatMap((it) => within<ts.CallExpression>(source, it, ts.SyntaxKind.CallExpression)).find(answers);
  return (
    second && {
      at: call,
      score: sure ? SCORE.firm : SCORE.lead,
      reason: `Nothing returns after ${quote(call)}, so ${effect}.`,
      evidence: [[second, 'the code goes on to here']],
    }
  );
}

/** Two statements of one block, which their author cannot have overlooked. */
const isBeside = (a: ts.Node, b: ts.Node): boolean =>
  ts.isBlock(a.parent.parent) && a.parent.parent === b.parent.parent;

function armsOf(choice: ts.Node | undefined): (ts.Statement | undefined)[] {
  if (choice && ts.isIfStatement(choice)) return [choice.thenStatement, choice.elseStatement];
  return choice && ts.isTryStatement(choice) ? [choice.tryBlock, choice.catchClause?.block] : [];
}

/** The other way through the nearest `if` or `try` sends a reply too, so all that follows was written for after one. */
function repliesEitherWay(call: ts.Node, replies: Answers): boolean {
  const arm = ts.findAncestor(
    call,
    ({ parent }) => !parent || isFunction(parent) || ts.isIfStatement(parent) || ts.isTryStatement(parent),
  );
  const other = armsOf(arm?.parent).find((each) => each && !contains(each, call));
  return !!other && typeof certainAnswer([other], (it) => isDiscarded(it) && replies(it)) === 'object';
}

function reportOn(source: Source, call: ts.CallExpression): Report | undefined {
  const callback = calledParameter(source, call);
  const sent = responseSentBy(source, call);
  const response = sent ?? (callback && [...responsesOf(source).keys()].find((it) => follows(callback, it)));
  if (response) {
    // Middleware may answer and then go on by design, but not in one branch only.
    const isBranch = conditionsAround(call).length > 0 || !!ts.findAncestor(call, ts.isCatchClause);
    const replies: Answers = (other) => responseSentBy(source, other) === response;
    const isOneWay = isBranch && !(sent && repliesEitherWay(call, replies));
    const answers: Answers = (other) =>
      ((!!sent || isBranch) && replies(other)) ||
      (isOneWay && !isBeside(call, other) && follows(calledParameter(source, other), response));
    return report(source, call, answers, 'the request is handled although it was answered, and a second reply fails');
  }
  if (!callback || !isError(source, call.arguments[0])) return undefined;
  const succeeds = ([first]: readonly ts.Expression[]): boolean =>
    !first || !!nullishName(first) || isError(source, first);
  const answers: Answers = (other) => calledParameter(source, other) === callback && succeeds(other.arguments);
  return report(source, call, answers, `\`${callback.name}\` is called a second time`);
}

export const continuesAfterReply = defineDetector({
  name: 'continues-after-reply',
  tier: 'firm',
  pattern: 'logic_error',
  summary: 'A branch reports an error or sends a reply, does not return, and the code replies again.',
  details: 'Firm where every route from there replies again.',
  leavesAlone: 'A test of `headersSent`; `next` where each branch has replied',
  *check(source) {
    for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
      const found = isDiscarded(call) && reportOn(source, call);
      if (found) yield found;
    }
  },
});
