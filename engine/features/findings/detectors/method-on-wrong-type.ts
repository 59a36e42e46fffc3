import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { calledName, isCall, lastName, operatorOf, receiverOf } from '../../../semantics/flow/expressions';
import { reachingWrites } from '../../../semantics/flow/cfg';
import { unwrap, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf } from '../../../syntax/scopes';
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

const TYPE_OF_CALL: Record<string, Type> = {
  parseInt: 'a number',
  parseFloat: 'a number',
  Number: 'a number',
  String: 'a string',
  Boolean: 'a boolean',
};

/** Only a method of another built-in type shows a mix-up. Any other may have been added to the prototype. */
const isBuiltIn = (name: string): boolean => Object.values(PROTOTYPES).some((prototype) => name in prototype);

function typeOf(source: Source, expression: ts.Expression | undefined): Type | undefined {
  const node = expression && unwrap(expression);
  if (!node) return undefined;
  if (ts.isNumericLiteral(node)) return 'a number';
  if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) return 'a string';
  if (ts.isArrayLiteralExpression(node)) return 'an array';
  if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) return 'a boolean';
  const operator = operatorOf(node) ?? ts.SyntaxKind.Unknown;
  if (operator >= ts.SyntaxKind.MinusToken && operator <= ts.SyntaxKind.PercentToken) return 'a number';
  if (operator >= ts.SyntaxKind.EqualsEqualsToken && operator <= ts.SyntaxKind.ExclamationEqualsEqualsToken)
    return 'a boolean';
  if (!isCall(node) && !ts.isNewExpression(node)) return undefined;
  const name = calledName(node);
  const receiver = isCall(node) ? receiverOf(node) : undefined;
  if (receiver) {
    if (name === 'toFixed' || (name === 'stringify' && lastName(receiver) === 'JSON')) return 'a string';
    return lastName(receiver) === 'Object' && /^(?:keys|values|entries)$/.test(name) ? 'an array' : undefined;
  }
  if (scopesOf(source).bindingOf(node.expression)) return undefined;
  if (isCall(node)) return Object.hasOwn(TYPE_OF_CALL, name) ? TYPE_OF_CALL[name] : undefined;
  return name === 'Map' || name === 'Set' ? `a ${name}` : undefined;
}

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
        if (
          member?.writes ||
          member?.tests ||
          path.tests?.some(({ predicate: question }) => /typeof|instanceof/.test(question))
        )
          continue;
        const writes = constant ?? reachingWrites(path, use) ?? [];
        const types = writes.map(({ value }) => typeOf(source, value));
        if (!types[0] || types.some((type) => !type || method in PROTOTYPES[type])) continue;
        yield {
          at: access,
          score: SCORE.certain,
          reason: `${quote(use.ast)} is ${[...new Set(types)].join(' or ')} here, which has no \`${method}\`, so this throws a TypeError.`,
          evidence: writes.slice(0, 3).map(({ ast: node }) => [node, 'it is given that value here']),
        };
        break;
      }
    }
  },
});
