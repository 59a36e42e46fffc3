import ts from 'typescript';

/** `type-of` names a value inside a type, so nothing runs. `either` is an export, which takes both name spaces. */
export type Meaning = 'value' | 'type' | 'type-of' | 'either';

/** For the first name of `A.B.C`, in a type, a heritage clause or an import alias. */
function meaningOfEntity(entity: ts.Node): Meaning | undefined {
  const { parent } = entity;
  switch (parent.kind) {
    case ts.SyntaxKind.QualifiedName:
      return (parent as ts.QualifiedName).left === entity ? meaningOfEntity(parent) : undefined;
    case ts.SyntaxKind.TypeReference:
      return 'type';
    case ts.SyntaxKind.TypeQuery:
      return 'type-of';
    case ts.SyntaxKind.ImportEqualsDeclaration:
      return (parent as ts.ImportEqualsDeclaration).name === entity ? undefined : 'either';
    default:
      return undefined;
  }
}

/** The base of a class is a value. What it implements, and the bases of an interface, are types. */
function meaningOfHeritage(expression: ts.Node): Meaning {
  let outer = expression.parent;
  while (outer.kind === ts.SyntaxKind.PropertyAccessExpression) outer = outer.parent;
  if (outer.kind !== ts.SyntaxKind.ExpressionWithTypeArguments || !ts.isHeritageClause(outer.parent)) return 'value';
  return outer.parent.token === ts.SyntaxKind.ExtendsKeyword && ts.isClassLike(outer.parent.parent) ? 'value' : 'type';
}

/** How an identifier refers to a binding. Undefined where it does not: a declaration, a property, a label. */
export function meaningOf(identifier: ts.Identifier): Meaning | undefined {
  const { parent } = identifier;
  // The parser stands an empty identifier in for a missing expression.
  if (identifier.pos === identifier.end) return undefined;
  switch (parent.kind) {
    case ts.SyntaxKind.PropertyAccessExpression:
      return (parent as ts.PropertyAccessExpression).name === identifier ? undefined : meaningOfHeritage(identifier);
    case ts.SyntaxKind.ExpressionWithTypeArguments:
      return meaningOfHeritage(identifier);
    case ts.SyntaxKind.ShorthandPropertyAssignment:
      return 'value';
    case ts.SyntaxKind.QualifiedName:
    case ts.SyntaxKind.TypeReference:
    case ts.SyntaxKind.TypeQuery:
    case ts.SyntaxKind.ImportEqualsDeclaration:
      return meaningOfEntity(identifier);
    case ts.SyntaxKind.ExportAssignment:
      return 'either';
    case ts.SyntaxKind.ExportSpecifier: {
      const specifier = parent as ts.ExportSpecifier;
      const declaration = specifier.parent.parent;
      if (declaration.moduleSpecifier || (specifier.propertyName ?? specifier.name) !== identifier) return undefined;
      return specifier.isTypeOnly || declaration.isTypeOnly ? 'type' : 'either';
    }
    case ts.SyntaxKind.BindingElement:
      return (parent as ts.BindingElement).initializer === identifier ? 'value' : undefined;
    case ts.SyntaxKind.JsxOpeningElement:
    case ts.SyntaxKind.JsxSelfClosingElement:
      return /^[a-z]|-/.test(identifier.text) ? undefined : 'value';
    case ts.SyntaxKind.JsxClosingElement:
    case ts.SyntaxKind.JsxNamespacedName:
    case ts.SyntaxKind.ImportSpecifier:
    case ts.SyntaxKind.ImportType:
    case ts.SyntaxKind.TypePredicate:
    case ts.SyntaxKind.LabeledStatement:
    case ts.SyntaxKind.BreakStatement:
    case ts.SyntaxKind.ContinueStatement:
      return undefined;
    default:
      return (parent as ts.NamedDeclaration).name === identifier ? undefined : 'value';
  }
}
