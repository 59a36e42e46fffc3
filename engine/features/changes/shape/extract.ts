import ts from 'typescript';
import { referenceTo } from '../../../semantics/symbols/extract/reference';
import { TOP_LEVEL } from '../../../syntax/function-facts';
import { functionName, identify, type FunctionName } from '../../../syntax/function-names';
import {
  isFunction,
  isPlainAssignment,
  isTypeDeclaration,
  memberPath,
  unwrap,
  withWrappers,
  type FunctionNode,
} from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { writtenSignature } from '../../../syntax/signature';
import type { FunctionShape, Shape, Use } from './facts';
import { hashOf, TreeHash } from './hash';
import { importedNames } from './imports';
import { callOf, returnsPromise } from './calls';
import { testsOf } from './tests';

const isNamedFunction = (node: ts.Node | undefined): boolean =>
  node !== undefined && isFunction(node) && functionName(node) !== undefined;

/** The call that a route handler or a test is given to. Its other arguments, such as middleware, are the handler's. */
function registrationOf(node: FunctionNode): ts.CallExpression | undefined {
  const { parent } = withWrappers(node);
  if (!functionName(node)?.callback || !ts.isCallExpression(parent)) return undefined;
  return parent.arguments.map(unwrap).findLast(isFunction) === node ? parent : undefined;
}

const handlerOf = (node: ts.Node): FunctionNode | undefined => {
  const last = ts.isCallExpression(node) ? node.arguments.map<ts.Node>(unwrap).findLast(isFunction) : undefined;
  return last && registrationOf(last) && last;
};

/** A named function, or code that does nothing but give it its name. It changes the function around it in no way. */
function belongsToAnother(node: ts.Node): boolean {
  const holds = (value: ts.Expression | undefined): boolean => value !== undefined && isNamedFunction(unwrap(value));
  switch (node.kind) {
    case ts.SyntaxKind.VariableStatement:
      return (node as ts.VariableStatement).declarationList.declarations.every(({ initializer }) => holds(initializer));
    case ts.SyntaxKind.PropertyAssignment:
    case ts.SyntaxKind.PropertyDeclaration:
      return holds((node as ts.PropertyDeclaration).initializer);
    case ts.SyntaxKind.ExportAssignment:
      return holds((node as ts.ExportAssignment).expression);
    case ts.SyntaxKind.ExpressionStatement: {
      const { expression } = node as ts.ExpressionStatement;
      if (isPlainAssignment(expression)) return holds(expression.right);
      return (
        handlerOf(expression) !== undefined && memberPath((expression as ts.CallExpression).expression) !== undefined
      );
    }
    default:
      return isNamedFunction(node);
  }
}

function declaresOnly(statement: ts.Statement): boolean {
  if (ts.isVariableStatement(statement)) {
    const loads = (value: ts.Expression | undefined): boolean => /^require\(/.test(value?.getText().slice(0, 8) ?? '');
    if (statement.declarationList.declarations.every(({ initializer }) => loads(initializer))) return true;
  }
  return (
    ts.isImportDeclaration(statement) ||
    ts.isImportEqualsDeclaration(statement) ||
    ts.isExportDeclaration(statement) ||
    isTypeDeclaration(statement) ||
    ts.isEmptyStatement(statement)
  );
}

function functionShape(source: Source, node: FunctionNode, named: FunctionName): FunctionShape {
  const hash = new TreeHash((inner) => inner === node.name || belongsToAnother(inner));
  const registration = registrationOf(node);
  for (const value of registration?.arguments ?? []) if (!ts.isStringLiteralLike(value)) hash.add(value);
  ts.forEachChild(node, hash.add);
  const signature = writtenSignature(source, node);
  const { async, returns } = signature;
  return {
    ...identify(source, named),
    ...signature,
    callback: named.callback,
    hash: hash.value,
    size: hash.size,
    promises:
      async ??
      ((returns ? /^Promise(?:Like)?</.test(returns.alternatives[0] ?? '') : returnsPromise(node)) || undefined),
    uses: [],
  };
}

/** `router.post("/orders")` for a statement that hands over a URL path and something after it, or a name and a function. */
function routeOf(call: ts.CallExpression | ts.NewExpression): string | undefined {
  const labels = ts.isExpressionStatement(call.parent)
    ? call.arguments?.slice(0, -1).filter(ts.isStringLiteralLike)
    : [];
  const handles = call.arguments?.some((value) => isFunction(unwrap(value)));
  const callee = labels?.some(({ text }) => handles || text.startsWith('/')) && memberPath(call.expression);
  return callee ? `${callee.join('.')}(${labels?.map(({ text }) => JSON.stringify(text)).join(', ')})` : undefined;
}

export function extractShape(source: Source): Shape {
  const statements = source.tree.statements
    .filter((statement) => !declaresOnly(statement) && !belongsToAnother(statement))
    .map((statement) => ({ hash: hashOf([statement], belongsToAnother), line: source.lineOf(statement) }));
  const hash = statements.reduce((all, statement) => (Math.imul(all, 31) + statement.hash) >>> 0, 0);
  const top: FunctionShape = { ...TOP_LEVEL, hash, size: statements.length, parameters: [], uses: [] };
  const shapes = new Map<ts.Node, FunctionShape>();
  let owner = top;
  let route: string | undefined;

  const shapeOf = (node: FunctionNode | undefined): FunctionShape | undefined => {
    const named = node?.body && functionName(node);
    if (!node || !named) return undefined;
    const shape = shapes.get(node) ?? functionShape(source, node, named);
    shapes.set(node, shape);
    return shape;
  };

  const use = (expression: ts.Expression, call?: Use['call']): void => {
    const inner = unwrap(expression);
    const member = ts.isPropertyAccessExpression(inner) ? inner.name : undefined;
    const named = inner.kind === ts.SyntaxKind.SuperKeyword ? ['super'] : memberPath(inner);
    const path = named?.join('.') ?? (call && member && `.${member.text}`);
    if (path)
      owner.uses.push({ path, line: source.lineOf(member ?? inner), reference: referenceTo(inner), call, route });
  };

  const within = (shape: FunctionShape | undefined, inRoute: string | undefined, work: () => void): void => {
    const outer = { owner, route };
    owner = shape ?? owner;
    route = inRoute;
    work();
    ({ owner, route } = outer);
  };

  const visit = (node: ts.Node): void => {
    if (node.kind <= ts.SyntaxKind.LastToken) return;
    if (isFunction(node)) {
      const shape = shapeOf(node);
      return within(shape, shape ? undefined : route, () => ts.forEachChild(node, visit));
    }
    if (ts.isDecorator(node)) use(node.expression);
    if (ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$/.test(node.tagName.getText()))
      use(node.tagName as ts.Expression);
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return ts.forEachChild(node, visit);
    const inRoute = routeOf(node) ?? route;
    within(undefined, inRoute, () => use(node.expression, callOf(node)));
    visit(node.expression);
    within(shapeOf(handlerOf(node)), inRoute, () => {
      for (const value of node.arguments ?? []) {
        for (const item of ts.isArrayLiteralExpression(value) ? value.elements : [value])
          use(ts.isSpreadElement(item) ? item.expression : item);
        visit(value);
      }
    });
  };

  ts.forEachChild(source.tree, visit);
  return { functions: [top, ...shapes.values()], statements, imported: importedNames(source), tests: testsOf(source) };
}
