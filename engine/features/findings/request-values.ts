import ts from 'typescript';
import { isAccess, lastName, seenThrough } from '../../semantics/flow/expressions';
import { unwrap } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';

const hasRequestContext = perSource(({ tree }) =>
  /\bctx\.(?:body|request|params|status|throw|redirect)\b/.test(tree.text),
);

/** Much else is called `ctx`, so the file must also use it as Koa's. */
export function isRequest(source: Source, expression: ts.Expression): boolean {
  const name = lastName(expression);
  return name === 'ctx' ? hasRequestContext(source) : name === 'req' || name === 'request';
}

/** The object and key that an expression reads: of `a.b`, or of a variable that was destructured or copied from it. */
export function memberRead(
  source: Source,
  expression: ts.Expression,
): { from: ts.Expression; key: string } | undefined {
  const node = seenThrough(source, expression);
  if (isAccess(node)) return { from: unwrap(node.expression), key: lastName(node) };
  const binding = scopesOf(source).bindingOf(node);
  const element = binding?.declarations[0]?.parent;
  if (
    !element ||
    !ts.isBindingElement(element) ||
    element.initializer ||
    element.dotDotDotToken ||
    binding.writes.length > 0
  )
    return undefined;
  const declaration = element.parent.parent;
  if (!ts.isVariableDeclaration(declaration) || !declaration.initializer || !ts.isObjectBindingPattern(element.parent))
    return undefined;
  return { from: unwrap(declaration.initializer), key: (element.propertyName ?? element.name).getText(source.tree) };
}

/** Which collection of optional outside values an expression is: `req.query`, `req.headers`, `process.env` and so on. */
export function outsideCollection(
  source: Source,
  expression: ts.Expression,
): 'query' | 'headers' | 'body' | 'cookies' | 'env' | undefined {
  const read = memberRead(source, expression);
  switch (read?.key) {
    case 'env':
      return lastName(read.from) === 'process' ? 'env' : undefined;
    case 'headers':
      return isRequest(source, read.from) || /^(?:res|resp|response|handshake)$/.test(lastName(read.from))
        ? 'headers'
        : undefined;
    case 'query':
    case 'body':
    case 'cookies':
      return isRequest(source, read.from) ? read.key : undefined;
    default:
      return undefined;
  }
}
