import ts from 'typescript';
import { isFunction, memberPath, unwrap } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import type { TestCase } from './facts';
import { hashOf } from './hash';

const DECLARATION = /^(?:t\.)?([xf]?)(?:(?:test\.)?(describe|context|suite)|it|test|specify)((?:\.\w+)*)$/;
const MODIFIERS =
  /^(?:\.(?:skip|skipIf|runIf|todo|fixme|only|each|for|concurrent|sequential|serial|parallel|fails?|failing))*$/;
const MAX_TITLE_LENGTH = 120;

interface Declaration {
  title: string;
  isSuite: boolean;
  skipped: boolean;
  only: boolean;
  body: ts.Node[];
}

/** `it.each` for `it.each(rows)`. */
function calleePath(expression: ts.Expression): string {
  const callee = unwrap(expression);
  if (ts.isCallExpression(callee)) return calleePath(callee.expression);
  return ts.isTaggedTemplateExpression(callee) ? calleePath(callee.tag) : (memberPath(callee)?.join('.') ?? '');
}

function hasOption(values: readonly ts.Expression[], name: RegExp): boolean {
  const options = values.find(ts.isObjectLiteralExpression)?.properties ?? [];
  return options.some(
    (option) =>
      name.test((option.name as ts.Identifier | undefined)?.text ?? '') &&
      (option as Partial<ts.PropertyAssignment>).initializer?.kind !== ts.SyntaxKind.FalseKeyword,
  );
}

/** `this.skip()` or a bare `return` that no condition guards. */
function skipsItself(values: readonly ts.Expression[]): boolean {
  const body = values.map<ts.Node>(unwrap).find(isFunction)?.body;
  if (!body || !ts.isBlock(body)) return false;
  return body.statements.some((statement, i) => {
    if (!ts.isExpressionStatement(statement) && !ts.isReturnStatement(statement)) return false;
    const { expression } = statement;
    if (!expression) return i === 0;
    if (!ts.isCallExpression(expression) || expression.arguments.some(isFunction)) return false;
    return /^(?:this|t|ctx|context|test)\.(?:skip|fixme)$|^pending$/.test(calleePath(expression.expression));
  });
}

function declarationOf(call: ts.CallExpression): Declaration | undefined {
  const { expression, arguments: values, parent } = call;
  const [first, ...body] = values;
  if (!first || (ts.isCallExpression(parent) && parent.expression === call)) return undefined;
  const [match, prefix, suite, modifiers = ''] = DECLARATION.exec(calleePath(expression)) ?? [];
  if (match === undefined || !MODIFIERS.test(modifiers)) return undefined;
  if (!ts.isStringLiteralLike(first) && !body.some((value) => isFunction(unwrap(value)))) return undefined;
  const title = ts.isStringLiteralLike(first) ? first.text : first.getText().replace(/^`|`$/g, '');
  const off = prefix === 'x' || /skip|runIf|todo|fixme/.test(modifiers) || body.length === 0;
  return {
    title: title.slice(0, MAX_TITLE_LENGTH),
    isSuite: suite !== undefined,
    skipped: off || hasOption(body, /^(?:skip|todo)$/) || skipsItself(body),
    only: prefix === 'f' || modifiers.includes('.only') || hasOption(body, /^only$/),
    body,
  };
}

/** The tests of Jest, Vitest, Mocha, Jasmine, AVA, Playwright and `node:test`. An `only` skips all the others. */
export function testsOf(source: Source): TestCase[] {
  const declarations = new Map<ts.Node, Declaration>();
  for (const call of source.all<ts.CallExpression>(ts.SyntaxKind.CallExpression)) {
    const declaration = declarationOf(call);
    if (declaration) declarations.set(call, declaration);
  }
  const focused = [...declarations.values()].some(({ only }) => only);
  return [...declarations].flatMap(([call, own]) => {
    if (own.isSuite) return [];
    const around: Declaration[] = [];
    for (let outer: ts.Node | undefined = call.parent; outer; outer = outer.parent) {
      const declaration = declarations.get(outer);
      if (declaration) around.unshift(declaration);
    }
    const chain = [...around, own];
    const skipped = chain.some((link) => link.skipped) || (focused && !chain.some(({ only }) => only));
    const suite = around.map(({ title }) => title).join(' > ');
    return [{ title: own.title, suite, hash: hashOf(own.body), skipped: skipped || undefined }];
  });
}
