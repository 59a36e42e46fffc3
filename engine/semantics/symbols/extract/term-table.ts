import { FOREIGN, GLOBAL, UNKNOWN, type Container, type Term, type TermId } from './facts';

/** More alternatives than this say nothing useful about a value. */
const MAX_ALTERNATIVES = 12;

const GLOBAL_OBJECT = /^(?:globalThis|window|global|self)$/;
const PLATFORM =
  /^(?:undefined|NaN|Infinity|arguments|console|process|document|require|module|Math|JSON|Object|Array|String|Number|Boolean|BigInt|Symbol|Date|RegExp|Promise|Reflect|Proxy|Buffer|URL|(?:Weak)?(?:Map|Set)|(?:Type|Range|Syntax)?Error|(?:Uint|Int|Float)\d+Array|parse(?:Int|Float)|(?:set|clear)(?:Timeout|Interval|Immediate))$/;

/** A file's terms, each stored once. What follows from nothing known is folded away here. */
export class TermTable {
  readonly rows: Term[] = [['unknown'], ['foreign'], ['exports'], ['global']];
  private readonly ids = new Map<string, TermId>();

  add(...row: Term): TermId {
    const key = row.join();
    let id = this.ids.get(key);
    if (id === undefined) this.ids.set(key, (id = this.rows.push(row) - 1));
    return id;
  }

  row(id: TermId): Term {
    return this.rows[id] ?? ['unknown'];
  }

  member(object: TermId, name: string): TermId {
    if (object <= FOREIGN) return object;
    if (object === GLOBAL && GLOBAL_OBJECT.test(name)) return GLOBAL;
    return object === GLOBAL && PLATFORM.test(name) ? FOREIGN : this.add('member', object, name);
  }

  either(parts: readonly TermId[]): TermId {
    const known = [...new Set(parts)].filter((part) => part > FOREIGN);
    if (known.length > MAX_ALTERNATIVES) return UNKNOWN;
    if (known.length > 1) return this.add('either', ...known);
    return known[0] ?? (parts.length > 0 && !parts.includes(UNKNOWN) ? FOREIGN : UNKNOWN);
  }

  /** What comes out of a promise or a collection. */
  unpack(op: 'await' | 'item' | 'index', of: TermId): TermId {
    return of === UNKNOWN || (of === FOREIGN && op !== 'await') ? UNKNOWN : of === FOREIGN ? of : this.add(op, of);
  }

  container(kind: Container, of: TermId): TermId {
    return this.add(kind, of);
  }

  call(op: 'call' | 'new', callee: TermId, args: readonly TermId[] = []): TermId {
    // A package's function may hand back anything, the project's own objects included.
    if (callee <= FOREIGN) return op === 'new' ? callee : UNKNOWN;
    const kept = args.slice(0, args.findLastIndex((arg) => arg > FOREIGN) + 1);
    return this.add(op, callee, ...kept);
  }

  instance(name: TermId, args: readonly TermId[] = []): TermId {
    return name <= FOREIGN ? name : this.add('type', name, ...(args.some((arg) => arg > FOREIGN) ? args : []));
  }

  typed(value: TermId, type: TermId): TermId {
    return type === UNKNOWN ? value : value <= FOREIGN ? type : this.add('typed', value, type);
  }

  /** A type that the language itself declares. */
  builtInType(name: string, [first = UNKNOWN, second = UNKNOWN]: readonly TermId[]): TermId | undefined {
    if (/^(?:(?:Readonly)?(?:Array|Set)|ArrayLike|(?:Async)?(?:Iterable(?:Iterator)?|Generator))$/.test(name))
      return this.container('list', first);
    if (/^Promise(?:Like)?$/.test(name)) return this.container('promise', first);
    if (/^(?:Readonly|Weak)?Map$/.test(name)) return this.container('map', second);
    if (name === 'Record') return this.container('record', second);
    if (/^(?:Partial|Required|Readonly|NonNullable|Pick|Omit|Exclude|Extract|NoInfer)$/.test(name)) return first;
    if (name === 'Awaited') return this.unpack('await', first);
    if (name === 'InstanceType') return this.instance(first);
    if (name === 'ReturnType') return this.call('call', first);
    return name === 'Function' ? UNKNOWN : undefined;
  }
}
