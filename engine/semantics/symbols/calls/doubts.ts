import { isPrimitiveMember, UNKNOWN, type TermId } from '../extract/facts';
import { apiOfValue } from './apis';
import type { Evaluation } from './evaluation';
import type { Module } from './module';
import { isEntity, type Value } from './values';

/** Which names a use may mean, beyond the definitions that it was resolved to. */

const MAX_KEYS = 300;

/** A package's own API, and not a member of something that it may only have been handed. */
function isPackages(value: Value): boolean {
  const api = apiOfValue(value);
  return value.is === 'native' ? !value.members : api !== undefined && (api.described || !/#.*\./.test(api.path));
}

function startsAtDoubtfulImport(module: Module, id: TermId): boolean {
  const term = module.term(id);
  return term[0] === 'member' ? startsAtDoubtfulImport(module, term[1]) : module.targets.get(id)?.doubtful === true;
}

/** The names in a chain of members that lead to nothing known, or to a type that has no code. */
export function doubtfulNames(run: Evaluation, module: Module, id: TermId): string[] {
  const term = module.term(id);
  if (term[0] === 'name') return [term[1]];
  if (term[0] === 'slot') {
    // After `const { save } = unknown`, a use of the variable may be one of any `save`.
    const { is, value = UNKNOWN } = module.slot(term[1]);
    return is === 'variable' && module.term(value)[0] === 'member' ? doubtfulNames(run, module, value) : [];
  }
  if (term[0] === 'index') {
    // A computed key may pick any member.
    const holders = run.settle(run.evaluate(module, term[1])).filter(isEntity);
    return holders.flatMap(({ is, slot }) =>
      Object.keys((is === 'instance' ? slot.instance : slot.members) ?? {}).slice(0, MAX_KEYS),
    );
  }
  if (term[0] === 'either') return (term.slice(1) as TermId[]).flatMap((part) => doubtfulNames(run, module, part));
  if (term[0] !== 'member') return [];
  const values = run.evaluate(module, id);
  const owners = run.settle(run.evaluate(module, term[1]));
  // Whatever a class lacks seems to come from the package's class that it extends.
  const isInherited = owners.some((owner) => isEntity(owner) && owner.slot.is !== 'module');
  const isResolved = (value: Value): boolean => {
    if (isEntity(value)) return value.slot.is !== 'signature';
    if (value.is === 'foreign' && (!value.api || isInherited))
      return value.api?.described ?? isPrimitiveMember(term[2]);
    return isPackages(value) || 'of' in value || value.is === 'tuple';
  };
  if (values.some(isResolved) && !startsAtDoubtfulImport(module, id)) return [];
  // A field that is declared as a primitive is no function.
  const isData =
    values.length > 0 &&
    values.every((value) => value.is === 'foreign' && !value.api) &&
    owners.some((owner) => isEntity(owner) && Object.hasOwn(owner.slot.instance ?? {}, term[2]));
  if (isData) return [];
  return [term[2], ...(module.term(term[1])[0] === 'member' ? doubtfulNames(run, module, term[1]) : [])];
}
