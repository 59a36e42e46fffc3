import ts from 'typescript';
import { hasModifier } from '../../../syntax/nodes';
import { moduleTerm } from './binding-terms';
import { emptyMembers, slotTerm, type Builder } from './builder';
import { UNKNOWN, type Slot, type TermId } from './facts';

function namesIn(name: ts.Node | undefined): ts.Identifier[] {
  if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name)))
    return name.elements.flatMap((element) => namesIn((element as ts.BindingElement).name));
  return name && ts.isIdentifier(name) ? [name] : [];
}

export function declaredNames(statement: ts.Statement): ts.Identifier[] {
  if (!ts.isVariableStatement(statement)) return namesIn((statement as ts.DeclarationStatement).name);
  return statement.declarationList.declarations.flatMap(({ name }) => namesIn(name));
}

/** The ES exports of a file or a namespace. In an `ambient` one, every declaration is exported. */
export function fillExports(builder: Builder, slot: Slot, statements: readonly ts.Statement[], ambient: boolean): void {
  const { scopes, terms } = builder;
  const put = (name: string, term: TermId): void => void ((slot.members ??= emptyMembers())[name] = term);
  const putLocal = (name: string, local: ts.Identifier): void => {
    const [value, type] = (['value', 'type'] as const).map((meaning) => {
      const binding = scopes.lookUp(local.text, local.parent.parent, meaning);
      return binding && builder.binding(binding, meaning);
    });
    if (value !== undefined || type === undefined) put(name, value ?? UNKNOWN);
    if (type !== undefined && type !== value) (slot.types ??= emptyMembers())[name] = type;
  };

  for (const node of statements) {
    if (ts.isExportDeclaration(node)) {
      const { exportClause: clause, moduleSpecifier } = node;
      const module = moduleTerm(builder, moduleSpecifier);
      if (!clause) (slot.bases ??= []).push(module);
      else if (ts.isNamespaceExport(clause)) put(clause.name.text, module);
      else {
        for (const { name, propertyName: local = name } of clause.elements) {
          if (moduleSpecifier || !ts.isIdentifier(local)) put(name.text, terms.member(module, local.text));
          else putLocal(name.text, local);
        }
      }
    } else if (ts.isExportAssignment(node)) {
      if (node.isExportEquals) slot.value = builder.value(node.expression);
      else if (ts.isIdentifier(node.expression)) putLocal('default', node.expression);
      else put('default', builder.value(node.expression));
    } else if (ambient || hasModifier(node, ts.SyntaxKind.ExportKeyword)) {
      const names = declaredNames(node);
      const isDefault = hasModifier(node, ts.SyntaxKind.DefaultKeyword);
      for (const name of names) putLocal(isDefault ? 'default' : name.text, name);
      if (isDefault && names.length === 0) put('default', slotTerm(builder, node));
    }
  }
}
