import ts from 'typescript';
import { importTypeSpecifier, literalText } from '../../../syntax/imports/specifiers';
import { slotTerm, type Builder } from './builder';
import { FOREIGN, GLOBAL, UNKNOWN, type TermId } from './facts';

/** React's types for a component, whose argument is the type of its props. */
const COMPONENT_TYPE = /^(?:FC|VFC|FunctionComponent)$/;

export function propsOfComponentType(builder: Builder, node: ts.TypeNode | undefined): TermId {
  if (!node || !ts.isTypeReferenceNode(node)) return UNKNOWN;
  const { text } = ts.isIdentifier(node.typeName) ? node.typeName : node.typeName.right;
  return COMPONENT_TYPE.test(text) ? builder.type(node.typeArguments?.[0]) : UNKNOWN;
}

/** The declaration that `A` or `A.B.C` names. */
export function entityTerm(builder: Builder, name: ts.Node, meaning: 'value' | 'type'): TermId {
  const { scopes, terms } = builder;
  // What stands before a dot is a namespace, even where a type has the same name.
  if (ts.isQualifiedName(name)) return terms.member(entityTerm(builder, name.left, 'value'), name.right.text);
  if (ts.isPropertyAccessExpression(name))
    return terms.member(entityTerm(builder, name.expression, 'value'), name.name.text);
  if (!ts.isIdentifier(name)) return UNKNOWN;
  const binding = scopes.lookUp(name.text, name, meaning);
  return binding ? builder.binding(binding, meaning) : terms.member(GLOBAL, name.text);
}

export function importTypeTerm({ terms }: Builder, node: ts.ImportTypeNode): TermId {
  const specifier = importTypeSpecifier(node);
  if (specifier === undefined) return UNKNOWN;
  const inside = (name: ts.EntityName): TermId =>
    ts.isIdentifier(name)
      ? terms.member(terms.add('import', specifier), name.text)
      : terms.member(inside(name.left), name.right.text);
  return node.qualifier ? inside(node.qualifier) : terms.add('require', specifier);
}

function namedType(builder: Builder, name: ts.Node, written: readonly ts.TypeNode[] = []): TermId {
  const { scopes, terms } = builder;
  const args = written.map((argument) => builder.type(argument));
  if (ts.isIdentifier(name)) {
    const binding = scopes.lookUp(name.text, name, 'type');
    const declaration = binding?.declarations[0]?.parent;
    if (declaration && ts.isTypeParameterDeclaration(declaration)) return genericTerm(builder, declaration);
    const builtIn = binding ? undefined : terms.builtInType(name.text, args);
    if (builtIn !== undefined) return builtIn;
  }
  return terms.instance(entityTerm(builder, name, 'type'), args);
}

function genericTerm(builder: Builder, declaration: ts.TypeParameterDeclaration): TermId {
  const owner = declaration.parent as ts.SignatureDeclaration;
  const index = owner.typeParameters?.indexOf(declaration) ?? -1;
  if (index < 0) return UNKNOWN;
  return builder.terms.add('generic', builder.slotOf(owner), index, builder.type(declaration.constraint));
}

/** What a value of a written type is. */
export function typeTerm(builder: Builder, node: ts.TypeNode): TermId {
  const { terms } = builder;
  switch (node.kind) {
    case ts.SyntaxKind.TypeReference:
      return namedType(builder, (node as ts.TypeReferenceNode).typeName, (node as ts.TypeReferenceNode).typeArguments);
    case ts.SyntaxKind.ExpressionWithTypeArguments: {
      const { expression, typeArguments } = node as ts.ExpressionWithTypeArguments;
      return namedType(builder, expression, typeArguments);
    }
    case ts.SyntaxKind.ImportType: {
      const name = importTypeTerm(builder, node as ts.ImportTypeNode);
      return (node as ts.ImportTypeNode).isTypeOf ? name : terms.instance(name);
    }
    case ts.SyntaxKind.TypeQuery:
      return entityTerm(builder, (node as ts.TypeQueryNode).exprName, 'value');
    case ts.SyntaxKind.ArrayType:
      return terms.container('list', builder.type((node as ts.ArrayTypeNode).elementType));
    case ts.SyntaxKind.TupleType:
      return terms.add('tuple', ...(node as ts.TupleTypeNode).elements.slice(0, 8).map((each) => builder.type(each)));
    case ts.SyntaxKind.UnionType:
    case ts.SyntaxKind.IntersectionType:
      return terms.either((node as ts.UnionTypeNode).types.map((each) => builder.type(each)));
    case ts.SyntaxKind.TypeOperator:
      if ((node as ts.TypeOperatorNode).operator !== ts.SyntaxKind.ReadonlyKeyword) return FOREIGN;
      return builder.type((node as ts.TypeOperatorNode).type);
    case ts.SyntaxKind.ParenthesizedType:
    case ts.SyntaxKind.NamedTupleMember:
    case ts.SyntaxKind.OptionalType:
      return builder.type((node as ts.ParenthesizedTypeNode).type);
    case ts.SyntaxKind.IndexedAccessType: {
      const { objectType, indexType } = node as ts.IndexedAccessTypeNode;
      const key = ts.isLiteralTypeNode(indexType) ? literalText(indexType.literal) : undefined;
      return key === undefined
        ? terms.unpack('index', builder.type(objectType))
        : terms.member(builder.type(objectType), key);
    }
    case ts.SyntaxKind.MappedType:
      return terms.container('record', builder.type((node as ts.MappedTypeNode).type));
    case ts.SyntaxKind.TypeLiteral: {
      const [only, second] = (node as ts.TypeLiteralNode).members;
      if (only && !second && ts.isIndexSignatureDeclaration(only))
        return terms.container('record', builder.type(only.type));
      return terms.instance(slotTerm(builder, node));
    }
    case ts.SyntaxKind.FunctionType:
    case ts.SyntaxKind.ConstructorType:
      return slotTerm(builder, node);
    case ts.SyntaxKind.ThisType: {
      const owner = ts.findAncestor(node, (outer) => ts.isClassLike(outer) || ts.isInterfaceDeclaration(outer));
      return owner ? terms.add('this', builder.slotOf(owner)) : UNKNOWN;
    }
    case ts.SyntaxKind.StringKeyword:
      return terms.add('platform', 'String#');
    case ts.SyntaxKind.AnyKeyword:
    case ts.SyntaxKind.UnknownKeyword:
    case ts.SyntaxKind.ObjectKeyword:
    case ts.SyntaxKind.ConditionalType:
    case ts.SyntaxKind.InferType:
      return UNKNOWN;
    default:
      return FOREIGN;
  }
}
