import { isAccessExpression } from 'ts-api-utils';
import ts from 'typescript';
import type { Hooks } from '../guest/hooks';
import { isShortCircuit, lineMarker } from './mark-line';

const { factory } = ts;

const COMPARISONS = new Set([
  ts.SyntaxKind.EqualsEqualsToken,
  ts.SyntaxKind.EqualsEqualsEqualsToken,
  ts.SyntaxKind.ExclamationEqualsToken,
  ts.SyntaxKind.ExclamationEqualsEqualsToken,
]);

const hook = (name: keyof Hooks): ts.Expression =>
  factory.createPropertyAccessExpression(factory.createIdentifier('__hooks'), name);

const callHook = (name: keyof Hooks, ...values: ts.Expression[]): ts.Expression =>
  factory.createCallExpression(hook(name), undefined, values);

const thunk = (body: ts.ConciseBody): ts.Expression =>
  factory.createArrowFunction(undefined, undefined, [], undefined, undefined, body);

const isComparison = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && COMPARISONS.has(node.operatorToken.kind);

/** True where the language looks at a value in a way that no proxy can notice. */
function isTested(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isIfStatement(parent) || ts.isWhileStatement(parent) || ts.isDoStatement(parent))
    return node === parent.expression;
  if (ts.isSwitchStatement(parent) || ts.isCaseClause(parent)) return node === parent.expression;
  if (ts.isForStatement(parent) || ts.isConditionalExpression(parent)) return node === parent.condition;
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === ts.SyntaxKind.ExclamationToken;
  if (ts.isTypeOfExpression(parent)) return !ts.isIdentifier(node);
  if (!ts.isBinaryExpression(parent) || node !== parent.left) return false;
  return isShortCircuit(parent) || parent.operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword;
}

/** An argument that may be a stand-in. Packages are not instrumented, so what they do with one is not seen. */
function isPassed(node: ts.Node): boolean {
  const { parent } = node;
  const isArgument =
    (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.arguments?.some((each) => each === node);
  const isWrapped = ts.isAwaitExpression(node) || ts.isAsExpression(node) || ts.isNonNullExpression(node);
  const isRead = ts.isIdentifier(node) || isAccessExpression(node);
  return isArgument === true && (isRead || isWrapped || ts.isCallExpression(node));
}

function watchStandIns(original: ts.Node, updated: ts.Node): ts.Node {
  if (ts.isMetaProperty(updated) && updated.keywordToken === ts.SyntaxKind.ImportKeyword) updated = hook('meta');
  else if (isComparison(updated)) {
    const [left, right] = [callHook('operand', updated.left), callHook('operand', updated.right)];
    updated = callHook('compared', factory.updateBinaryExpression(updated, left, updated.operatorToken, right));
  } else if (ts.isTypeOfExpression(updated) && ts.isIdentifier(updated.expression))
    updated = callHook('typeOf', updated, thunk(updated.expression));
  else if (ts.isDecorator(updated)) return factory.updateDecorator(updated, callHook('decorator', updated.expression));
  if (isPassed(original)) return callHook('argument', updated as ts.Expression);
  return isTested(original) && !isComparison(original) ? callHook('test', updated as ts.Expression) : updated;
}

/** Makes a module report each branch that it takes on a stand-in, and each time it runs `line`. */
export const instrument =
  (line?: number): ts.TransformerFactory<ts.SourceFile> =>
  (context) =>
  (tree) => {
    const mark = line === undefined ? undefined : lineMarker(tree, line);
    const visit = (node: ts.Node): ts.Node | ts.Node[] => {
      const updated = watchStandIns(node, ts.visitEachChild(node, visit, context));
      return mark?.(node, updated) ?? updated;
    };
    return ts.visitEachChild(tree, visit, context);
  };

const calleeName = (node: ts.Node): string | undefined =>
  ts.isCallExpression(node) && ts.isIdentifier(node.expression) ? node.expression.text : undefined;

/** `require('a')`, a member of it, or the compiler's interop helper around it. */
function isImport(node: ts.Node | undefined): boolean {
  if (node && ts.isPropertyAccessExpression(node)) return isImport(node.expression);
  if (!node || !ts.isCallExpression(node)) return false;
  const name = calleeName(node);
  return name === 'require' || (/^__import(?:Star|Default)$/.test(name ?? '') && isImport(node.arguments[0]));
}

export const namesIn = (name: ts.BindingName): ts.Identifier[] =>
  ts.isIdentifier(name) ? [name] : name.elements.flatMap((each) => ('name' in each ? namesIn(each.name) : []));

/** `const { a } = require('a')` becomes `defer({ a: null }, () => { const { a } = require('a'); return { a }; })`. */
function deferred(declaration: ts.VariableDeclaration): ts.Statement {
  const record = (value: (name: ts.Identifier) => ts.Expression): ts.Expression =>
    factory.createObjectLiteralExpression(
      namesIn(declaration.name).map((name) => factory.createPropertyAssignment(name, value(name))),
    );
  const body = [
    factory.createVariableStatement(undefined, [declaration]),
    factory.createReturnStatement(record((name) => name)),
  ];
  const read = thunk(factory.createBlock(body, true));
  return factory.createExpressionStatement(callHook('defer', record(factory.createNull), read));
}

function lazily(statement: ts.Statement): ts.Statement[] {
  if (ts.isExpressionStatement(statement) && calleeName(statement.expression) === '__exportStar') {
    const [required] = (statement.expression as ts.CallExpression).arguments;
    if (required && ts.isCallExpression(required))
      return [factory.createExpressionStatement(callHook('exportAll', ...required.arguments))];
  }
  if (!ts.isVariableStatement(statement)) return [statement];
  const { declarations, flags } = statement.declarationList;
  if (!declarations.some(({ initializer }) => isImport(initializer))) return [statement];
  const alone = (each: ts.VariableDeclaration): ts.Statement =>
    factory.createVariableStatement(undefined, factory.createVariableDeclarationList([each], flags));
  return declarations.map((each) => (isImport(each.initializer) ? deferred(each) : alone(each)));
}

/** Runs on CommonJS output. A module is then evaluated when one of its names is first used, which lets large programs load. */
export const deferImports: ts.TransformerFactory<ts.SourceFile> = () => (tree) =>
  factory.updateSourceFile(tree, tree.statements.flatMap(lazily));

/** Runs on CommonJS output. The compiler adds "use strict" to all, and calls a `require` that an ES module may declare itself. */
export const asFunctionBody: ts.TransformerFactory<ts.SourceFile> = (context) => (tree) => {
  const visit = (node: ts.Node): ts.Node | undefined => {
    if (ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression) && node.pos < 0) return undefined;
    if (ts.isIdentifier(node)) return node.text === 'require' && node.pos < 0 ? hook('require') : node;
    return ts.isPropertyAccessExpression(node) && ts.isIdentifier(node.expression)
      ? node
      : ts.visitEachChild(node, visit, context);
  };
  return ts.visitEachChild(tree, visit, context);
};
