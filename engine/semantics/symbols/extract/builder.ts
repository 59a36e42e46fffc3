import type ts from 'typescript';
import type { Binding, Scopes } from '../../../syntax/scopes';
import type { TemplatedSource } from '../../../syntax/templates/with-template';
import type { Members, Slot, SlotId, TermId } from './facts';
import type { TermTable } from './term-table';

/** What the parts of the extraction share. Expressions, types and declarations lead into each other only through this. */
export interface Builder {
  source: TemplatedSource;
  scopes: Scopes;
  terms: TermTable;
  slots: Slot[];
  /** The slot of a declaration or a literal. It is filled later, so that declarations may refer to each other. */
  slotOf(node: ts.Node): SlotId;
  value(expression: ts.Expression): TermId;
  type(node: ts.TypeNode | undefined): TermId;
  binding(binding: Binding, meaning: 'value' | 'type'): TermId;
  /** The type in a JSDoc tag of a JavaScript declaration: `type`, `returns`, `this`, or `param` with a name. */
  documented(node: ts.Node, tag: string, name?: string): TermId;
}

export const slotTerm = (builder: Builder, node: ts.Node): TermId => builder.terms.add('slot', builder.slotOf(node));

export const emptyMembers = (): Members => Object.create(null) as Members;
