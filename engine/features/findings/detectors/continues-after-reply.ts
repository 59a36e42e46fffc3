import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { conditionOver } from '../../../semantics/flow/correlation';
import {
  calledName,
  callsNamed,
  contains,
  isCall,
  lastName,
  receiverOf,
  within,
} from '../../../semantics/flow/expressions';
import { callTaking, enclosingFunction, isFunction } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf, type Binding } from '../../../syntax/scopes';
import { isStatement } from '../promise-chains';
import { defineDetector, quote, SCORE } from '../detector';

const CALLBACKS = ['callback', 'cb', 'done', 'next'];
const REPLIES = ['send', 'json', 'sendStatus', 'redirect', 'render', 'sendFile'];

/** The callback or the response that a call answers through, if it may do so only once. */
function channelOf(source: Source, call: ts.CallExpression): Binding | undefined {
  let root: ts.Expression = call.expression;
  for (let link: ts.Expression | undefined = receiverOf(call); link; link = isCall(link) ? receiverOf(link) : undefined)
    root = link;
  const binding = scopesOf(source).bindingOf(root);
  const answers =
    root === call.expression
      ? CALLBACKS.includes(lastName(root))
      : /^(?:res|response)$/.test(lastName(root)) && REPLIES.includes(calledName(call));
  return answers && binding?.kind === 'parameter' ? binding : undefined;
}

/** The `if` without `else`, or the `catch`, whose last act is this call. */
function branchEndedBy(call: ts.CallExpression): ts.Statement | undefined {
  const statement = call.parent;
  const branch =
    ts.isBlock(statement.parent) && statement.parent.statements.at(-1) === statement ? statement.parent : statement;
  const { parent } = branch;
  if (ts.isCatchClause(parent)) return parent.parent;
  return ts.isIfStatement(parent) && !parent.elseStatement && !ts.isIfStatement(parent.parent) ? parent : undefined;
}

function isUnconditional(call: ts.Node, block: ts.Node): boolean {
  for (let node = call; node !== block; node = node.parent)
    if (conditionOver(node) || ts.isCatchClause(node) || (isFunction(node) && !callTaking(node))) return false;
  return true;
}

export const continuesAfterReply = defineDetector({
  name: 'continues-after-reply',
  tier: 'firm',
  pattern: 'logic_error',
  summary: 'A branch reports an error or sends a reply, does not return, and the code replies again.',
  leavesAlone: 'A test of `headersSent`',
  *check(source) {
    for (const call of callsNamed(source, ...CALLBACKS, ...REPLIES)) {
      const branch = isStatement(call) ? branchEndedBy(call) : undefined;
      const channel = branch && channelOf(source, call);
      if (!branch || !channel) continue;
      const isReply = receiverOf(call) !== undefined;
      // A visitor's callback is called many times. One that is given an error is meant to be called once.
      const middleware =
        channel.name === 'next' &&
        isFunction(channel.scope) &&
        channel.scope.parameters.some(({ name }) => /^_?req/.test(name.getText()));
      if (!isReply && !middleware && !/err|^e$/i.test(call.arguments[0]?.getText(source.tree) ?? '')) continue;
      const fn = enclosingFunction(call);
      if (
        !fn ||
        flowOf(source)
          .cfgs.get(fn)
          ?.nodes.find((cfgNode) => cfgNode.ast === call)?.reachable === false
      )
        continue;
      const block = branch.parent;
      const others = within<ts.CallExpression>(source, block, ts.SyntaxKind.CallExpression).filter((other) => {
        if (other.pos < branch.end || !contains(block, other)) return false;
        const later = channelOf(source, other);
        return later === channel || ((isReply || middleware) && later?.scope === channel.scope);
      });
      const sure = others.find((other) => isUnconditional(other, block));
      const second = sure ?? others[0];
      if (!second) continue;
      const effect = isReply
        ? 'the request is handled although it was answered, and a second reply throws'
        : `\`${channel.name}\` is called a second time`;
      yield {
        at: call,
        score: sure ? SCORE.firm : SCORE.lead,
        reason: `Nothing returns after ${quote(call)}, so ${effect}.`,
        evidence: [[second, 'the code goes on to here']],
      };
    }
  },
});
