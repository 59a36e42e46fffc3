import type ts from 'typescript';
import { unwrap } from '../../../syntax/nodes';
import type { Reference } from './facts';

/** For the callee of a call or `new`, a JSX tag, or a name passed as a value. `Lookup.resolve` finds its definition. */
export function referenceTo(expression: ts.Expression): Reference {
  return unwrap(expression).end;
}
