import { FOREIGN, GLOBAL, UNKNOWN, type Container, type Term, type TermId } from './facts';

/** More alternatives than this say nothing useful about a value. */
const MAX_ALTERNATIVES = 12;

const GLOBAL_OBJECT = /^(?:globalThis|window|global|self)$/;
const WITHOUT_API = /^(?:undefined|NaN|Infinity|arguments|require|module)$/;
const PLATFORM =
  /^(?:console|process|document|Math|JSON|Object|Array|String|Number|Boolean|BigInt|Symbol|Date|RegExp|Promise|Reflect|Proxy|Buffer|URL|(?:Weak)?(?:Map|Set)|(?:Type|Range|Syntax)?Error|(?:Uint|Int|Float)\d+Array|parse(?:Int|Float)|(?:set|clear)(?:Timeout|Interval|Immediate))$/;

/** A file's terms, each stored once. What follows from nothing known is folded away here. */
export class TermTable {
  readonly rows: Term[] = [['unknown'], ['foreign'], ['exports'], ['global']];
  private readonly ids = new Map<string, TermId>();
  /** Terms that are the platform's own, and those that are made from one of its results. */
  private readonly origins: ('platform' | 'result' | undefined)[] = [];

  add(...row: Term): TermId {
    const key = row.join();
    let id = this.ids.get(key);
    if (id === undefined) {
      this.ids.set(key, (id = this.rows.push(row) - 1));
      this.origins[id] = this.originOfRow(row);
    }
    return id;
  }

  /** No use of a `platform` term leads to the project. A `result` is as good as unknown to the call graph. */
  originOf(id: TermId): 'platform' | 'result' | undefined {
    return this.origins[id];
  }

  private originOfRow(row: Term): 'platform' | 'result' | undefined {
    if (row[0] === 'platform') return 'platform';
    if (row[0] === 'member' || row[0] === 'new' || row[0] === 'type') return this.origins[row[1]];
    return row[0] === 'call' || row[0] === 'await' ? this.origins[row[1]] && 'result' : undefined;
  }

  row(id: TermId): Term {
    return this.rows[id] ?? ['unknown'];
  }

  member(object: TermId, name: string): TermId {
    if (object <= FOREIGN) return object;
    if (object === GLOBAL && GLOBAL_OBJECT.test(name)) return GLOBAL;
    if (object === GLOBAL && WITHOUT_API.test(name)) return FOREIGN;
    return object === GLOBAL && PLATFORM.test(name) ? this.add('platform', name) : this.add('member', object, name);
  }

  either(parts: readonly TermId[]): TermId {
    const isOpen = parts.includes(UNKNOWN);
    const known = [...new Set(parts)].filter((part) => part > FOREIGN && !(isOpen && this.origins[part]));
    if (known.length > MAX_ALTERNATIVES) return UNKNOWN;
    if (known.length > 1) return this.add('either', ...known);
    return known[0] ?? (parts.length > 0 && !isOpen ? FOREIGN : UNKNOWN);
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
    if (this.origins[callee]) return this.add(op, callee);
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
