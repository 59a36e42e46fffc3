import ts from 'typescript';
import { readsOf } from '../../../semantics/flow/correlation';
import { contains, isCall, ownNodes, within } from '../../../semantics/flow/expressions';
import { behaviourOf } from '../../../semantics/symbols/api';
import { enclosingFunction, unwrap, type FunctionNode } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
import { defineDetector, quote, SCORE } from '../detector';
import { callsWith } from '../library-calls';
import { conditionsAround } from '../statements';

const MAX_VARIABLES = 3;

/** The hook, such as `useState`, whose changing result an expression is computed from. */
function stateBehind(source: Source, fn: FunctionNode, node: ts.Node, depth = 0): ts.Node | undefined {
  for (const name of within(source, node, ts.SyntaxKind.Identifier)) {
    const [declared] = scopesOf(source).bindingOf(name)?.declarations ?? [];
    const declaration = declared && contains(fn, declared) && ts.findAncestor(declared, ts.isVariableDeclaration);
    const value =
      declaration && contains(fn, declaration) && declaration.initializer && unwrap(declaration.initializer);
    if (!value || contains(value, name)) continue;
    if (isCall(value) && behaviourOf(source, value).hook === 'state') {
      if (!ts.isArrayBindingPattern(declaration.name)) return value;
      // State whose setter is not used never changes.
      const setter = declaration.name.elements[1];
      const uses = setter && ts.isBindingElement(setter) ? scopesOf(source).bindingOf(setter.name)?.references : [];
      if (uses?.some((use) => use.parent !== setter)) return value;
    } else if (!isCall(value) && depth < MAX_VARIABLES) {
      const found = stateBehind(source, fn, value, depth + 1);
      if (found) return found;
    }
  }
  return undefined;
}

/** What a module declares or imports, such as the platform, is the same in every render. */
const canChange = (source: Source, fn: FunctionNode, condition: ts.Node): boolean =>
  [...readsOf(source, condition).all].some(({ root }) => !!root.binding && contains(fn, root.binding.scope));

/** React counts hooks, so it may not notice a choice between two of them. */
function choosesHook(source: Source, { parent }: ts.Node): boolean {
  const hasHook = (branch: ts.Node | undefined): boolean =>
    !!branch && callsWith(source, 'hook').some(({ call }) => contains(branch, call));
  if (ts.isConditionalExpression(parent)) return hasHook(parent.whenTrue) && hasHook(parent.whenFalse);
  return ts.isIfStatement(parent) && hasHook(parent.thenStatement) && hasHook(parent.elseStatement);
}

export const conditionalHook = defineDetector({
  name: 'conditional-hook',
  tier: 'firm',
  pattern: 'logic_error',
  summary: 'A React hook is called after an early return, or under a condition.',
  details: 'Firm where the condition depends on state or on a query, which change between renders.',
  leavesAlone: 'A `throw` before the hook; a test of the platform; `useContext`',
  *check(source) {
    const reported = new Set<ts.Node>();
    for (const { call, api } of callsWith(source, 'hook')) {
      const fn = enclosingFunction(call);
      if (!fn || reported.has(fn)) continue;
      const exits = ownNodes(source, fn, ts.SyntaxKind.ReturnStatement).filter(({ end }) => end <= call.pos);
      const conditions = [call, ...exits].flatMap(conditionsAround).filter((it) => canChange(source, fn, it));
      const [changing] = conditions.flatMap((condition) => {
        const state = stateBehind(source, fn, condition);
        return state ? [{ condition, state }] : [];
      });
      const condition = changing?.condition ?? conditions[0];
      if (!condition) continue;
      reported.add(fn);
      // Preact does not count hooks.
      const throws = api.library !== 'preact';
      yield {
        at: call.expression,
        score: throws && changing && !choosesHook(source, condition) ? SCORE.firm : SCORE.lead,
        reason: `${quote(call.expression)} is called in some renders only, so ${throws ? 'React throws' : 'later hooks may get the wrong state'} when ${quote(condition)} changes. Call every hook before the first test.`,
        evidence: [
          [condition, 'this decides whether the hook is called'],
          ...(changing ? [[changing.state, 'this changes between renders'] satisfies [ts.Node, string]] : []),
        ],
      };
    }
  },
});
