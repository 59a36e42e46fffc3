import { arityOf, type Parameter } from '../../syntax/function-facts';
import type { CallShape, FunctionShape } from './shape/facts';

export interface SignatureChange {
  /** `types` where a parameter's type was narrowed, and nothing else changed. */
  kind: 'parameters' | 'types' | 'async';
  what: string;
  /** Whether a call that was written for the old signature can go wrong with the new one. */
  breaks(call: CallShape): boolean;
}

/** A type that shows its whole meaning. A named one may be an alias of the old type, and an inline one a superset. */
const SIMPLE_TYPE = /^(?:string|number|boolean|bigint|null|undefined|Date|Buffer|\d+|'[^']*'|"[^"]*")(?:\[\])*$/;

const plainName = ({ name }: Parameter): string => name.replace(/^_+/, '');

function listOf(parameters: Parameter[], withTypes: boolean): string {
  const texts = parameters.map(({ name, rest, optional, type }) => {
    const annotation = withTypes && type ? `: ${type.alternatives.join(' | ').slice(0, 40)}` : '';
    return `${rest ? '...' : ''}${name}${optional && !rest ? '?' : ''}${annotation}`;
  });
  return `(${texts.join(', ')})`;
}

function isNarrowed(before: Parameter, after: Parameter): boolean {
  const [old, types] = [before.type?.alternatives, after.type?.alternatives];
  if (!old || !types?.every((type) => SIMPLE_TYPE.test(type))) return false;
  const widened = (type: string): string => (/^['"]/.test(type) ? 'string' : /^\d/.test(type) ? 'number' : type);
  const now = new Set(types.map((type) => type.replaceAll('"', "'")));
  return old.some((type) => SIMPLE_TYPE.test(type) && !now.has(type.replaceAll('"', "'")) && !now.has(widened(type)));
}

/** An argument for `old` now lands in a parameter that means something else. A new name alone changes nothing. */
function isDisplaced(old: Parameter, present: Parameter, before: Parameter[], after: Parameter[]): boolean {
  if (plainName(old) === plainName(present)) return false;
  const among = (list: Parameter[], one: Parameter): boolean =>
    list.some((other) => plainName(other) === plainName(one));
  // Several parameters gathered into one object.
  const gathered = present.name === '{…}' && after.length < before.length;
  return gathered || among(after, old) || among(before, present);
}

/** Keys of a destructured object that became required, or gave way to others. One that was merely dropped is ignored at no harm. */
function keyChange({ keys: old }: Parameter, { keys }: Partial<Parameter>, position: number): SignatureChange[] {
  if (!old || !keys) return [];
  const missingFrom = (list: typeof keys, others: typeof keys): string[] =>
    list.filter(({ name }) => !others.some((other) => other.name === name)).map(({ name }) => name);
  const requiredOf = (list: typeof keys): typeof keys => list.filter((key) => key.required);
  const needed = missingFrom(requiredOf(keys), requiredOf(old));
  const added = missingFrom(keys, old);
  const replaced = added.length > 0 ? missingFrom(old, keys) : [];
  if (needed.length + replaced.length === 0) return [];
  const now =
    replaced.length > 0
      ? `takes ${added.join(', ')} in place of ${replaced.join(', ')}`
      : `requires ${needed.join(', ')}`;
  const breaks = (call: CallShape): boolean => {
    const given = call.keys?.[position];
    return (
      given !== undefined && (needed.some((key) => !given.includes(key)) || replaced.some((key) => given.includes(key)))
    );
  };
  return [{ kind: 'parameters', what: `parameters changed: its object now ${now}`, breaks }];
}

/** How a function's outside changed, if that can matter to a caller. A new optional parameter at the end cannot. */
export function signatureChanges(
  old: Pick<FunctionShape, 'parameters' | 'promises'>,
  present: FunctionShape,
): SignatureChange[] {
  const { parameters: before } = old;
  const { parameters: after } = present;
  const firstAt = (test: (a: Parameter, b: Parameter) => boolean): number => {
    const index = before.findIndex(
      (parameter, i) => after[i] && !after[i].rest && !parameter.rest && test(parameter, after[i]),
    );
    return index < 0 ? Infinity : index;
  };
  const narrowed = firstAt(isNarrowed);
  const displaced = firstAt((a, b) => isDisplaced(a, b, before, after));
  const [was, now] = [arityOf(before), arityOf(after)];
  const safe = Math.min(narrowed, displaced, now.most < was.most ? now.most : Infinity);
  const needed = now.least > was.least ? now.least : 0;
  const changes: SignatureChange[] = [];
  if (safe < Infinity || needed > 0) {
    const withTypes = narrowed < Infinity;
    changes.push({
      kind: displaced === Infinity && now.most >= was.most && needed === 0 ? 'types' : 'parameters',
      what: `parameters changed from ${listOf(before, withTypes)} to ${listOf(after, withTypes)}`,
      breaks: ({ count }) => count === undefined || count > safe || count < needed,
    });
  }
  if (displaced === Infinity)
    changes.push(...before.flatMap((parameter, i) => keyChange(parameter, after[i] ?? {}, i)));
  if (present.async && !old.promises)
    changes.push({ kind: 'async', what: 'became async', breaks: ({ waits }) => !waits });
  return changes;
}
