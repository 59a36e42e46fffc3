import type ts from 'typescript';
import { exportEntries } from '../../../syntax/imports/exports';
import { moduleTerm } from './binding-terms';
import { emptyMembers, slotTerm, type Builder } from './builder';
import { UNKNOWN, type Slot, type TermId } from './facts';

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

  for (const entry of exportEntries(statements, ambient)) {
    if (entry.form === 'local') putLocal(entry.name, entry.local);
    else if (entry.form === 'star') (slot.bases ??= []).push(moduleTerm(builder, entry.from));
    else if (entry.form === 're-export') {
      const module = moduleTerm(builder, entry.from);
      put(entry.name, entry.imported === undefined ? module : terms.member(module, entry.imported));
    } else if (entry.form === 'anonymous') put('default', slotTerm(builder, entry.node));
    else if (entry.form === 'equals') slot.value = builder.value(entry.value);
    else put('default', builder.value(entry.value));
  }
}
