import { isBooleanLiteral } from 'ts-api-utils';
import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { isCall, isEquality, operatorOf, receiverOf } from '../../../semantics/flow/expressions';
import { reachingWrites } from '../../../semantics/flow/cfg';
import { ARRAY, STRING } from '../../../semantics/libraries/library';
import { apiOf, behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { unwrap, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { defineDetector, quote, SCORE } from '../detector';

const PROTOTYPES = {
  'a number': Number.prototype,
  'a boolean': Boolean.prototype,
  'a string': String.prototype,
  'an array': Array.prototype,
  'a Map': Map.prototype,
  'a Set': Set.prototype,
};

type Type = keyof typeof PROTOTYPES;

const TYPE_OF_API: Record<string, Type> = {
  [STRING]: 'a string',
  [ARRAY]: 'an array',
  'language:Number#': 'a number',
  'language:Map#': 'a Map',
  'language:Set#': 'a Set',
};

/** Only a method of another built-in type shows a mix-up. Any other may have been added to the prototype. */
const isBuiltIn = (name: string): boolean => Object.values(PROTOTYPES).some((prototype) => name in prototype);

function typeOf(source: Source, expression: ts.Expression | undefined): Type | undefined {
  const node = expression && unwrap(expression);
  if (!node) return undefined;
  if (ts.isNumericLiteral(node)) return 'a number';
  if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) return 'a string';
  if (ts.isArrayLiteralExpression(node)) return 'an array';
  if (isBooleanLiteral(node)) return 'a boolean';
  const operator = operatorOf(node) ?? ts.SyntaxKind.Unknown;
  if (operator >= ts.SyntaxKind.MinusToken && operator <= ts.SyntaxKind.PercentToken) return 'a number';
  if (isEquality(operator)) return 'a boolean';
  if (!isCall(node) && !ts.isNewExpression(node)) return undefined;
  const api = calledApi(source, node);
  const result = ts.isNewExpression(node) ? api?.instance() : api?.named(api.behaviour.returns);
  // What is only recognised by its shape, or is awaited first, may give something else.
  const isSure =
    !api?.behaviour.promise && (api?.behaviour.recognisedBy === 'anything' || apiOf(source, node.expression));
  return result && isSure ? TYPE_OF_API[result.id] : undefined;
}

const isTypeTested = (source: Source, { parent }: ts.Node): boolean =>
  ts.isTypeOfExpression(parent) ||
  operatorOf(parent) === ts.SyntaxKind.InstanceOfKeyword ||
  (isCall(parent) && behaviourOf(source, parent).narrows === 'present');

export const methodOnWrongType = defineDetector({
  name: 'method-on-wrong-type',
  tier: 'firm',
  pattern: 'type_mismatch',
  typescriptCodes: [2339, 2349, 2551],
  summary: 'A method is called on a value whose type does not have it.',
  leavesAlone: 'Any value of unknown type',
  *check(source) {
    for (const path of flowOf(source).paths.all) {
      if (path.kind !== 'variable' || !path.dereferences || !path.writes?.some(({ value }) => typeOf(source, value)))
        continue;
      // The one value of a constant holds in every function that sees it.
      const constant = path.binding?.writes.length === 0 && path.writes.length === 1 ? path.writes : undefined;
      const known = path.writes.flatMap(({ value }) => typeOf(source, value) ?? []);
      for (const use of path.dereferences) {
        const access = withWrappers(use.ast).parent;
        if (!ts.isPropertyAccessExpression(access) || !isCall(access.parent) || access.parent.expression !== access)
          continue;
        const method = access.name.text;
        if (access.parent.questionDotToken || !isBuiltIn(method) || known.every((type) => method in PROTOTYPES[type]))
          continue;
        const member = path.children?.get(method);
        if (member?.writes || member?.tests || path.binding?.references.some((it) => isTypeTested(source, it)))
          continue;
        const writes = constant ?? reachingWrites(path, use) ?? [];
        const types = writes.map(({ value }) => typeOf(source, value));
        if (!types[0] || types.some((type) => !type || method in PROTOTYPES[type])) continue;
        const isByName = writes.some(
          ({ value }) =>
            value && isCall(value) && !apiOf(source, value.expression) && !typeOf(source, receiverOf(value)),
        );
        yield {
          at: access,
          score: isByName ? SCORE.strongLead : SCORE.certain,
          reason: `${quote(use.ast)} is ${[...new Set(types)].join(' or ')} here, which has no \`${method}\`, so this throws a TypeError.`,
          evidence: writes.slice(0, 3).map(({ ast: node }) => [node, 'it is given that value here']),
        };
        break;
      }
    }
  },
});
