import { isAccessExpression } from 'ts-api-utils';
import ts from 'typescript';
import { declaredNames } from '../../../syntax/imports/exports';
import { literalText } from '../../../syntax/imports/specifiers';
import { enclosingFunction, memberPath, unwrap } from '../../../syntax/nodes';
import type { Builder } from './builder';
import { argumentTerms } from './call-terms';
import { heldDeclaration, keyOf } from './declarations';
import { ALL_MEMBERS, EXPORTS, FOREIGN, GLOBAL, MODULE_SLOT, UNKNOWN, type SymbolFacts, type TermId } from './facts';
import { isModuleExports } from './value-terms';

type Assign = (target: TermId, name: string, value: TermId) => void;

const KEEPS_VALUE = new Set([
  ts.SyntaxKind.EqualsToken,
  ts.SyntaxKind.BarBarEqualsToken,
  ts.SyntaxKind.QuestionQuestionEqualsToken,
]);

/** The value that a property descriptor gives. */
function describedValue(builder: Builder, descriptor: ts.Expression | undefined): TermId {
  const { terms } = builder;
  const literal = descriptor && unwrap(descriptor);
  if (!literal || !ts.isObjectLiteralExpression(literal)) return UNKNOWN;
  const object = builder.value(literal);
  const hasGetter = literal.properties.some(({ name }) => keyOf(name) === 'get');
  return hasGetter ? terms.call('call', terms.member(object, 'get')) : terms.member(object, 'value');
}

/** Calls that add members to an object, or give it a base. */
function assignByCall(builder: Builder, call: ts.CallExpression, assign: Assign): void {
  const { terms } = builder;
  const [first, second, third] = call.arguments;
  if (!first || !second) return;
  const callee = call.expression;
  const path = memberPath(callee)?.join('.') ?? (ts.isPropertyAccessExpression(callee) ? callee.name.text : '');
  if (/^(?:Object\.(?:assign|setPrototypeOf)|(?:_|lodash)\.(?:assign|extend))$/.test(path)) {
    for (const source of call.arguments.slice(1)) assign(builder.value(first), ALL_MEMBERS, builder.value(source));
  } else if (/(?:^|\.)inherits$/.test(path)) {
    assign(terms.member(builder.value(first), 'prototype'), ALL_MEMBERS, terms.instance(builder.value(second)));
  } else if (/(?:^|\.)__exportStar$/.test(path)) assign(builder.value(second), ALL_MEMBERS, builder.value(first));
  else if (path === 'Object.defineProperties') assign(builder.value(first), ALL_MEMBERS, UNKNOWN);
  else if (path === 'Object.defineProperty') {
    const key = literalText(second);
    assign(builder.value(first), key ?? ALL_MEMBERS, key === undefined ? UNKNOWN : describedValue(builder, third));
  }
}

function assignByOperator(builder: Builder, node: ts.BinaryExpression, assign: Assign): void {
  const { terms } = builder;
  const left = unwrap(node.left);
  if (!isAccessExpression(left)) return;
  const name = ts.isPropertyAccessExpression(left) ? left.name.text : literalText(left.argumentExpression);
  const target = builder.value(left.expression);
  if (target <= FOREIGN || builder.terms.originOf(target)) return;
  if (name === undefined) return assign(target, ALL_MEMBERS, UNKNOWN);
  const plain = builder.value(node.right);
  const value = heldDeclaration(node.right) ? plain : terms.typed(plain, builder.documented(node, 'type'));
  if (name === 'prototype') assign(terms.member(target, name), ALL_MEMBERS, value);
  else assign(target, name, value);
}

/** The members that a file puts on objects, its own or not: the stuff of CommonJS exports, prototypes and fields. */
export function collectAssignments(builder: Builder): Pick<SymbolFacts, 'assigned' | 'commonjs'> {
  const { source, terms, scopes, slots } = builder;
  const assigned = Object.create(null) as SymbolFacts['assigned'];
  const seen = new Set<string>();
  const assign: Assign = (target, name, value) => {
    const key = `${target} ${value} ${name}`;
    if (target <= FOREIGN || builder.terms.originOf(target) || seen.has(key)) return;
    seen.add(key);
    (assigned[name] ??= []).push(target, value);
  };

  const replacements: TermId[] = [];
  for (const node of source.all<ts.BinaryExpression>(ts.SyntaxKind.BinaryExpression)) {
    if (!KEEPS_VALUE.has(node.operatorToken.kind)) continue;
    if (isModuleExports(builder, node.left)) replacements.push(builder.value(node.right));
    else assignByOperator(builder, node, assign);
  }
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) assignByCall(builder, call, assign);

  const module = slots[MODULE_SLOT];
  const others = replacements.filter((term) => term !== EXPORTS);
  if (module && others.length > 0) module.value = terms.either(others);
  if (module && others.length > 1) module.open = true;
  const usesExports =
    scopes.free.has('exports') || scopes.free.get('module')?.some(({ parent }) => isModuleExports(builder, parent));
  const commonjs = usesExports || module?.value !== undefined;
  const isScript =
    !commonjs && !ts.isExternalModule(source.tree) && !scopes.free.has('require') && source.text === source.tree.text;
  for (const name of isScript ? source.tree.statements.flatMap(declaredNames) : []) {
    const binding = scopes.bindingOf(name);
    if (binding) assign(GLOBAL, name.text, builder.binding(binding, 'value'));
  }
  return { assigned, commonjs: commonjs ? true : undefined };
}

/** True if `module.exports` is given to some function, which may add to it. Slots must have been filled. */
export function lendsExports(builder: Builder): boolean {
  const { source, scopes, slots, terms } = builder;
  const held = (term: TermId): TermId => {
    const row = terms.row(term);
    return row[0] === 'slot' && slots[row[1]]?.is === 'variable' ? (slots[row[1]]?.value ?? UNKNOWN) : term;
  };
  const own = [EXPORTS, held(slots[MODULE_SLOT]?.value ?? EXPORTS)];
  const isExports = (argument: ts.Expression): boolean => {
    const binding = scopes.bindingOf(argument);
    if (binding) return binding.scope === source.tree && own.includes(held(builder.binding(binding, 'value')));
    return (
      isModuleExports(builder, argument) || (ts.isIdentifier(argument) && /^(?:exports|module)$/.test(argument.text))
    );
  };
  return source
    .all<ts.CallExpression>(ts.SyntaxKind.CallExpression)
    .some(
      (call) => call.arguments.some(isExports) && memberPath(call.expression)?.join('.') !== 'Object.defineProperty',
    );
}

/** Whether an argument could be an object that the callee keeps or fills. */
function isHandedOver(argument: ts.Expression): boolean {
  const { kind } = unwrap(argument);
  return (
    kind === ts.SyntaxKind.Identifier ||
    kind === ts.SyntaxKind.ThisKeyword ||
    kind === ts.SyntaxKind.PropertyAccessExpression ||
    kind === ts.SyntaxKind.NewExpression ||
    kind === ts.SyntaxKind.ObjectLiteralExpression ||
    (kind === ts.SyntaxKind.CallExpression && !enclosingFunction(argument))
  );
}

/** In JavaScript, the only way to know a parameter without JSDoc is to see what is passed for it. */
export function collectPasses(builder: Builder): TermId[] {
  const { source, terms } = builder;
  const passes = new Set<TermId>();
  for (const kind of source.typed ? [] : ([ts.SyntaxKind.CallExpression, ts.SyntaxKind.NewExpression] as const)) {
    for (const call of source.all<ts.CallExpression | ts.NewExpression>(kind)) {
      const callee = call.arguments?.some(isHandedOver) ? builder.value(call.expression) : UNKNOWN;
      const args = callee > FOREIGN && !builder.terms.originOf(callee) ? argumentTerms(builder, call) : [];
      if (args.some((arg) => arg > FOREIGN && !builder.terms.originOf(arg)))
        passes.add(terms.call(ts.isNewExpression(call) ? 'new' : 'call', callee, args));
    }
  }
  return [...passes];
}
