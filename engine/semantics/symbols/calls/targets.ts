import type { TermId, UseKind } from '../extract/facts';
import type { Definition, EdgeKind } from '../model';
import type { Evaluation } from './evaluation';
import type { Module } from './module';
import { isCallable, isEntity, isForeign, type Entity, type Values } from './values';

/** Turns the values of a use into the definitions that reports name. */

export interface Target {
  definition: Definition;
  kind: EdgeKind;
}

export interface Outcome {
  targets: Target[];
  /** It leads to nothing known, and not into a package or the platform either. */
  unresolved: boolean;
}

const MAX_ALIAS_HOPS = 16;

export const isCall = (kind: UseKind): boolean => kind === 'calls' || kind === 'instantiates' || kind === 'renders';

const definitionOf = ({ module, slot }: Entity): Definition | undefined =>
  slot.is === 'module' ? undefined : module.definitionOf(slot);

/** What a variable such as `const a = other.b` is only another name for. */
export function aliasedBy(run: Evaluation, { module, slot }: Entity, hops = 0): Entity[] {
  if (slot.is !== 'variable' || slot.declared?.kind !== 'variable' || hops > MAX_ALIAS_HOPS) return [];
  const outer = module.term(slot.value ?? 0);
  const id = outer[0] === 'typed' ? outer[1] : slot.value;
  return /^(?:slot|member|require)$/.test(module.term(id ?? 0)[0])
    ? symbolsOf(run, run.evaluate(module, id), hops + 1)
    : [];
}

/** The declared things among some values, with aliases followed. */
export function symbolsOf(run: Evaluation, values: Values, hops = 0): Entity[] {
  return values.flatMap((value) => {
    if (value.is !== 'itself' || value.passed || !definitionOf(value)) return [];
    const behind = aliasedBy(run, value, hops);
    return behind.length > 0 ? behind : value;
  });
}

export const definitionsOf = (entities: readonly Entity[]): Definition[] =>
  entities.flatMap((entity) => definitionOf(entity) ?? []);

/** What runs when the values are called: for a class its constructor, or the class if it has none. */
export function calledBy(run: Evaluation, values: Values): Definition[] {
  const callables = run.contents(values).filter(isCallable);
  const running = callables.map((value) =>
    value.slot.callable === undefined ? value : { ...value, slot: value.module.slot(value.slot.callable) },
  );
  return definitionsOf(running.filter(({ passed }) => !passed));
}

/** A single-file component is its file. */
export function componentsIn(run: Evaluation, values: Values): Definition[] {
  const files = run
    .contents(values)
    .filter(isEntity)
    .filter(({ slot, passed }) => slot.is === 'module' && !passed);
  return files.flatMap(({ module, slot }) => module.definitionOf(slot) ?? []).filter(({ component }) => component);
}

/** In `a.b.c` also `a.b` and `a` are read. An object that only groups functions is left out once one of them is found. */
function readOnTheWay(run: Evaluation, module: Module, id: TermId, targets: Target[]): void {
  for (let term = module.term(id); term[0] === 'member'; term = module.term(term[1])) {
    for (const symbol of symbolsOf(run, run.evaluate(module, term[1]))) {
      const isGroup =
        symbol.slot.declared?.kind !== 'method' || symbol.slot.is !== 'variable'
          ? run.contents([symbol]).some(({ is }) => is === 'itself')
          : false;
      const definition = definitionOf(symbol);
      if (definition && (targets.length === 0 || !isGroup)) targets.push({ definition, kind: 'references' });
    }
  }
}

export function outcomeOf(run: Evaluation, module: Module, id: TermId, kind: EdgeKind): Outcome {
  const as =
    (edgeKind: EdgeKind) =>
    (definition: Definition): Target => ({ definition, kind: edgeKind });
  const isType = kind === 'type_ref' || kind === 'implements' || kind === 'extends';
  const values = run.evaluate(module, id, isType ? 'type' : 'value');
  const symbols = symbolsOf(run, values);
  if (isType) return { targets: definitionsOf(symbols).map(as(kind)), unresolved: false };

  const called = isCall(kind) ? calledBy(run, values) : [];
  const components = componentsIn(run, values);
  if (components.length > 0) return { targets: components.map(as(kind)), unresolved: false };
  // A variable that is called holds some function: it is read, whatever that function is.
  const read = isCall(kind) ? symbols.filter(({ slot }) => slot.is === 'variable') : symbols;
  const behind = isCall(kind)
    ? []
    : run
        .contents(read)
        .filter((value) => isCallable(value) && !value.passed)
        .filter(isEntity);
  const targets = [...called.map(as(kind)), ...definitionsOf([...read, ...behind]).map(as('references'))];
  const contents = run.contents(values);
  const unresolved = isCall(kind)
    ? targets.length === 0 && !(contents.length > 0 && contents.every(isForeign))
    : contents.length === 0 && targets.length === 0;
  readOnTheWay(run, module, id, targets);
  return { targets, unresolved };
}
