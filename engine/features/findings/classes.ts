import ts from 'typescript';
import { isCall, within } from '../../semantics/flow/expressions';
import { behaviourOf } from '../../semantics/symbols/api';
import { isWritten, withWrappers } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';

/** The member of a class or an object literal that has a name, a constructor's parameter property included. */
export function memberNamed(owner: ts.Node, name: string): ts.Node | undefined {
  const members: readonly ts.NamedDeclaration[] = ts.isClassLike(owner)
    ? owner.members.flatMap<ts.NamedDeclaration>((member) =>
        ts.isConstructorDeclaration(member) ? member.parameters.filter(({ modifiers }) => modifiers) : member,
      )
    : ts.isObjectLiteralExpression(owner)
      ? owner.properties
      : [];
  return members.find((member) => (member.name as ts.Identifier | undefined)?.text === name);
}

/** Code that does not spell a member's name may set it: `this` is given to a function, or written under a computed key. */
export function lendsThis(source: Source, owner: ts.Node): boolean {
  return within(source, owner, ts.SyntaxKind.ThisKeyword).some((node) => {
    const { parent } = withWrappers(node);
    if (ts.isElementAccessExpression(parent)) return isWritten(parent);
    return isCall(parent) && !behaviourOf(source, parent).pure;
  });
}
