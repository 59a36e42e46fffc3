import { apiNamed, generatedApi, globalApi, moduleApi } from '../../libraries/api';
import { GLOBAL, type Slot, type Term, type TermId } from '../extract/facts';
import { apiOfValue, apiValues } from './apis';
import { Assignments } from './assignments';
import { autoImported } from './auto-imported';
import { awaited, indexed, itemsOf } from './containers';
import type { Evaluation, ExportBounds, Meaning } from './evaluation';
import { asStore, through } from './library-values';
import { basesOf, memberOf } from './members';
import type { Module } from './module';
import type { ProjectView } from './project-view';
import { construct, parameterOf, receivedBy, resultOf, signatureOf } from './signatures';
import {
  bindArguments,
  bound,
  FOREIGN_VALUES,
  gather,
  isCallable,
  isEntity,
  isForeign,
  NOTHING,
  type Entity,
  type Lazy,
  type Value,
  type Values,
} from './values';

const MAX_STEPS = 20_000;
const MAX_DEPTH = 120;

/** After this many steps in questions that were given up, an evaluator answers only those that are easy. */
const MAX_WASTED_STEPS = 10 * MAX_STEPS;
const EASY_STEPS = 200;

/** One object for every time, because making a stack trace costs more than the work that is given up. */
const TOO_MUCH_WORK = new Error('The question needs too much work.');

const isDescribed = (value: Value): boolean => apiOfValue(value)?.described ?? false;
const isVariable = (value: Value): boolean => value.is === 'itself' && value.slot.is === 'variable';

/**
 * Evaluates terms across files. Cycles and limits make an answer depend on what was asked before it, so each file is
 * linked by an evaluator of its own: its edges then depend on nothing but the facts that it read.
 */
export class Evaluator implements Evaluation {
  readonly trail = { reExports: 0, steps: 0 };
  private readonly known = new Map<Module, Map<number, Values>>();
  private readonly held = new Map<Slot, Values>();
  private readonly inherited = { itself: new Map<Slot, Values>(), instance: new Map<Slot, Values>() };
  private readonly assignments = new Assignments(this);
  totalSteps = 0;
  private steps = 0;
  private wasted = 0;
  private depth = 0;

  constructor(
    readonly project: ProjectView,
    readonly bounds?: ExportBounds,
    /** Through how many functions an argument is followed back. */
    private readonly hops = 3,
  ) {}

  /** Runs one question within the limits. Past them, the answer is `otherwise`. */
  ask<Answer>(question: () => Answer, otherwise: Answer): Answer {
    this.steps = this.depth = this.trail.steps = this.trail.reExports = 0;
    try {
      return question();
    } catch (error) {
      // Recursive types can nest lazily without passing the count of depth.
      if (error !== TOO_MUCH_WORK && !(error instanceof RangeError)) throw error;
      this.wasted += this.steps;
      return otherwise;
    }
  }

  step(): void {
    this.totalSteps++;
    if (++this.steps > (this.wasted < MAX_WASTED_STEPS ? MAX_STEPS : EASY_STEPS) || this.depth > MAX_DEPTH)
      throw TOO_MUCH_WORK;
  }

  evaluate(module: Module, id: TermId | undefined, meaning: Meaning = 'value'): Values {
    if (!id) return NOTHING;
    let known = this.known.get(module);
    if (!known) this.known.set(module, (known = new Map<number, Values>()));
    const key = meaning === 'type' ? -id : id;
    return known.get(key) ?? this.remember(known, key, () => this.compute(module, id, module.term(id), meaning));
  }

  contents(values: Values): Values {
    if (!values.some(isVariable)) return values;
    return gather(values, (value) => {
      if (value.is !== 'itself' || !isVariable(value)) return [value];
      const { module, slot } = value;
      return bound(
        value,
        this.held.get(slot) ?? this.remember(this.held, slot, () => this.contents(this.evaluate(module, slot.value))),
      );
    });
  }

  settle(values: Values): Values {
    const contents = this.contents(values);
    if (!contents.some(({ is }) => is === 'generic')) return contents;
    this.step();
    return gather(contents, (value) => (value.is === 'generic' ? this.settle(value.constraint()) : [value]));
  }

  member(values: Values, name: string, meaning: Meaning = 'value'): Values {
    return gather(this.settle(values), (value) => {
      const found = memberOf(this, value, name, meaning);
      return found && isEntity(value) && value.via ? through(value.via, found, value.deferred) : found;
    });
  }

  bases(value: Entity): Values {
    const known = this.inherited[value.is];
    return known.get(value.slot) ?? this.remember(known, value.slot, () => basesOf(this, value));
  }

  assignedTerms(module: Module, name: string, target: Value): TermId[] {
    return this.assignments.to(target, module, name);
  }

  call(callees: Values, args: Lazy[]): Values {
    return resultOf(this, callees, args);
  }

  /** What depends on itself is unknown on the way round. */
  private remember<Key>(known: Map<Key, Values>, key: Key, compute: () => Values): Values {
    this.step();
    this.depth++;
    known.set(key, NOTHING);
    let values: Values | undefined;
    try {
      return (values = compute());
    } finally {
      this.depth--;
      if (values) known.set(key, values);
      else known.delete(key);
    }
  }

  private compute(module: Module, id: TermId, term: Term, meaning: Meaning): Values {
    const of = (part: TermId): Values => this.evaluate(module, part);
    const later = (from: number, row = term): Lazy[] => (row.slice(from) as TermId[]).map((part) => () => of(part));
    switch (term[0]) {
      case 'unknown':
      case 'name':
        return NOTHING;
      case 'foreign':
        return FOREIGN_VALUES;
      case 'platform':
        return [{ is: 'foreign', api: term[1].endsWith('#') ? apiNamed(`language:${term[1]}`) : globalApi(term[1]) }];
      case 'global':
        return [{ is: 'global', path: '', ours: false }];
      case 'exports':
        return this.exportsOf(module);
      case 'slot':
        return [{ is: 'itself', module, slot: module.slot(term[1]) }];
      case 'import':
      case 'require': {
        const { file, also = [], reason, doubtful } = module.targets.get(id) ?? {};
        if (file === undefined) return reason === undefined ? apiValues(moduleApi(term[1])) : NOTHING;
        const values = gather([file, ...also], (path) => this.imported(path, term[0] === 'require'));
        return doubtful ? [...values, ...FOREIGN_VALUES] : values;
      }
      case 'host': {
        const { path = '', slot = 0 } = module.surroundings.host ?? {};
        const home = this.project.module(path);
        return home ? [{ is: 'instance', module: home, slot: home.slot(slot) }] : NOTHING;
      }
      case 'getter': {
        const store = asStore(this, { is: 'itself', module, slot: module.slot(term[1]) });
        return store ? this.member([store], 'getState') : NOTHING;
      }
      case 'member': {
        const { file, reason, doubtful } = module.targets.get(term[1]) ?? {};
        if (file === undefined && reason !== undefined && !doubtful) return apiValues(generatedApi(term[2]));
        return (
          (term[1] === GLOBAL ? autoImported(this, module, term[2], meaning) : undefined) ??
          this.member(of(term[1]), term[2], meaning)
        );
      }
      case 'call':
        return resultOf(this, of(term[1]), later(2));
      case 'call-as': {
        const call = module.term(term[1]);
        return resultOf(this, of(call[1] as TermId), later(2, call), () => of(term[2]));
      }
      case 'new':
        return construct(this, of(term[1]), later(2));
      case 'wrap':
        return this.wrapped(of(term[1]), of(term[2]));
      case 'type':
        return this.instances(this.evaluate(module, term[1], 'type'), later(2));
      case 'this':
        return [{ is: 'instance', module, slot: module.slot(term[1]), self: true }];
      case 'super':
        return of(term[1]).map((value) => (value.is === 'instance' ? { ...value, exact: true } : value));
      case 'generic':
        return [{ is: 'generic', owner: module.slot(term[1]), index: term[2], constraint: () => of(term[3]) }];
      case 'typed':
        return this.typed(of(term[1]), () => of(term[2]));
      case 'await':
        return awaited(this, of(term[1]));
      case 'item':
        return itemsOf(this, of(term[1]));
      case 'index':
        return indexed(this, of(term[1]));
      case 'list':
      case 'promise':
      case 'map':
      case 'record':
        return [{ is: term[0], of: () => of(term[1]) }];
      case 'tuple':
        return [{ is: 'tuple', parts: later(1) }];
      case 'either':
        return gather(term.slice(1) as TermId[], (part) => this.evaluate(module, part, meaning));
      case 'expected':
        return parameterOf(this, of(term[1]), term[2]);
      case 'received':
        return receivedBy(this, of(term[1]), term[2], term[3]);
      case 'handed':
        return receivedBy(
          this,
          of(term[1]).filter(({ is }) => is === 'callback'),
          term[2],
          term[3],
        );
      case 'passed':
        return this.hops > 0
          ? (this.project.passed(module, module.slot(term[1]), this.hops)[term[2]] ?? NOTHING)
          : NOTHING;
      case 'returned':
        return resultOf(this, of(term[1]).filter(isEntity), []);
    }
  }

  private imported(path: string, required: boolean): Values {
    const module = this.project.module(path);
    if (!module) return NOTHING;
    return required && module.root.value !== undefined
      ? this.evaluate(module, module.root.value)
      : [{ is: 'itself', module, slot: module.root }];
  }

  private exportsOf(module: Module): Values {
    const replaced = this.evaluate(module, module.root.value);
    return replaced.length > 0 ? replaced : [{ is: 'itself', module, slot: module.root }];
  }

  /** A wrapper's result stands for the function that it took, unless the result is known to be no function at all. */
  private wrapped(result: Values, given: Values): Values {
    const settled = this.settle(result);
    if (settled.some((value) => isDescribed(value) || (value.is === 'native' && value.members))) return result;
    if (settled.length > 0 && !settled.some((value) => isForeign(value) || signatureOf(this, value))) return result;
    const functions = this.contents(given).filter(isCallable);
    return functions.length > 0 ? functions : result;
  }

  /** A written type decides, except that a known function or object says more than a type that names no class. */
  private typed(value: Values, type: Lazy): Values {
    const contents = this.contents(value);
    if (contents.some(isCallable)) return value;
    const types = type();
    const isObject = contents.some(({ is }) => is === 'itself');
    const decides = types.some((each) => (isObject ? each.is === 'instance' : !isForeign(each)));
    if (contents.every(isForeign) && types.some(isDescribed) && !contents.some(isDescribed)) return types;
    return decides || contents.length === 0 ? types : value;
  }

  private instances(declarations: Values, args: Lazy[]): Values {
    return gather(this.contents(declarations), (value) => {
      if (value.is === 'instance') return resultOf(this, [value], []);
      if (value.is === 'global' && value.ours) return NOTHING;
      if (value.is !== 'itself') {
        const api = apiOfValue(value)?.instance();
        // A package's generic type, such as `Mocked<Store>`, may have the members of its argument.
        return [{ is: 'foreign', api: args.length > 0 && !api?.described ? undefined : api }];
      }
      const { module, slot } = value;
      const bind = args.length > 0 ? bindArguments(slot, (index) => args[index]?.()) : undefined;
      if (slot.is === 'alias') return bound({ ...value, bind }, this.evaluate(module, slot.value));
      if (slot.is === 'signature') return [value];
      return slot.is === 'object' || slot.is === 'module' ? NOTHING : [{ is: 'instance', module, slot, bind }];
    });
  }
}
