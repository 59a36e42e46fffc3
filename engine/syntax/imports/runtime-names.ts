import ts from 'typescript';
import { isMarkup } from '../../project/dialect';
import type { Source } from '../parse';
import { meaningOf } from '../references';

/** `maybe`: the name stays in the compiled code only if it turns out to be a value. */
export type Need = 'value' | 'maybe';

/** With `emitDecoratorMetadata`, the classes in a decorated signature are read at run time. */
function inDecoratedSignature(identifier: ts.Node): boolean {
  if (identifier.parent.kind !== ts.SyntaxKind.TypeReference) return false;
  const isDecorated = (node: ts.Node): boolean => ts.canHaveDecorators(node) && ts.getDecorators(node) !== undefined;
  const holder = identifier.parent.parent;
  if (!ts.isParameter(holder)) return ts.isClassElement(holder) && isDecorated(holder);
  return (
    isDecorated(holder) ||
    isDecorated(ts.isConstructorDeclaration(holder.parent) ? holder.parent.parent : holder.parent)
  );
}

/**
 * Which imported names a TypeScript file needs when it runs; the compiler drops the rest. Scopes are not consulted,
 * because they cost as much as the parse: a local that shadows an import can only keep an edge, never lose one.
 */
export function runtimeNames(source: Source, imported: ReadonlySet<string>): Map<string, Need> {
  const needs = new Map<string, Need>();
  if (imported.size === 0) return needs;
  const decorated = source.all(ts.SyntaxKind.Decorator).length > 0;
  for (const identifier of source.all<ts.Identifier>(ts.SyntaxKind.Identifier)) {
    const { text } = identifier;
    if (!imported.has(text) || needs.get(text) === 'value') continue;
    const meaning = meaningOf(identifier);
    if (meaning === 'value') needs.set(text, 'value');
    else if (meaning === 'either' || (decorated && meaning === 'type' && inDecoratedSignature(identifier)))
      needs.set(text, 'maybe');
  }
  // A template may use any of them, and so may compiled JSX.
  const implicit = isMarkup(source.dialect) ? imported : source.dialect === 'tsx' ? ['h'] : [];
  for (const name of implicit) if (!needs.has(name)) needs.set(name, 'maybe');
  return needs;
}
