import { perObject } from '../../../store/memo';
import type { Api } from '../../libraries/api';
import { apiOfValue, soleApi } from '../calls/apis';
import type { Evaluator } from '../calls/evaluator';
import type { Module } from '../calls/module';
import { aliasedBy, calledBy, componentsIn, definitionsOf, symbolsOf } from '../calls/targets';
import { isCallable, isEntity, isForeign, type Entity } from '../calls/values';
import type { TermId } from '../extract/facts';
import type { Holder, Site, SiteArgument, SiteFacts, Text } from '../extract/site-facts';
import type { Definition } from '../model';

/** Evaluates a file's sites across the project, to plain strings and definitions. */

/** Stands in a string for a part that is computed. */
export const HOLE = '\0';

export interface Argument {
  /** `base` is the spelling of a computed part at the start. */
  texts: { text: string; base?: string }[];
  functions: Definition[];
  /** The variables and components that it names, such as a procedure that a package's builder made. */
  variables: Definition[];
  inline?: [start: number, end: number];
  /** Names what keeps the object. That of a function names its first parameter, as a plugin gets its router there. */
  key?: string;
  options?: Record<string, Argument>;
  open?: true;
}

export interface Call extends Pick<Site, 'line' | 'path' | 'extent' | 'awaited'> {
  from: Definition;
  /** The last name of `path`. */
  name: string;
  api?: Api;
  callee: 'project' | 'foreign' | 'unknown';
  args: Argument[];
  chained?: Argument;
  receiver?: string;
  /** The project's classes that the receiver is an instance of. */
  classes: string[];
  result?: string;
  decorates?: Definition;
  /** The symbol of the route that it declares. */
  route?: Definition;
}

export interface FileSites {
  calls: Call[];
  flows: [to: string, from: string][];
  tags: { from: Definition; channel: string; name: string; line: number }[];
  /** Objects with a name and a handler, as the project's own job runner would take them. */
  jobs: { name: string; handlers: Definition[] }[];
}

const MAX_TEXT_DEPTH = 5;

const slotNumbers = perObject((module: Module) => new Map(module.facts.slots.map((slot, id) => [slot, id])));
const keyOf = ({ module, slot }: Entity): string => `${module.path}#${slotNumbers(module).get(slot)}`;

/** Whether a key names a top-level variable, and so one object. */
export const isVariableKey = (key: string): boolean => key.endsWith('=');

class Reader {
  constructor(
    private readonly run: Evaluator,
    private readonly module: Module,
  ) {}

  text(text: Text, module = this.module, depth = 0): Argument['texts'][number] {
    const parts = text.map((part) => {
      if (typeof part === 'string') return { text: part };
      const known = depth < MAX_TEXT_DEPTH ? this.run.ask(() => this.constant(module, part[0]), undefined) : undefined;
      return known ? this.text(known.text, known.module, depth + 1) : { text: HOLE, base: part[1] };
    });
    return { text: parts.map((part) => part.text).join(''), base: parts.find((part) => part.text)?.base };
  }

  private constant(module: Module, id: TermId, hops = 0): { module: Module; text: Text } | undefined {
    const { run } = this;
    const term = module.term(id);
    const values = run.evaluate(module, id);
    if (values.some((value) => apiOfValue(value)?.behaviour.ownOrigin)) return { module, text: [] };
    for (const { module: home, slot } of values.filter(isEntity)) {
      if (slot.text) return { module: home, text: slot.text };
      const isAlias = slot.is === 'variable' && slot.value !== undefined && hops < MAX_TEXT_DEPTH;
      if (isAlias) return this.constant(home, slot.value ?? 0, hops + 1);
    }
    if (term[0] === 'typed') return this.constant(module, term[1], hops);
    if (term[0] !== 'member') return undefined;
    const owners = run.settle(run.evaluate(module, term[1])).filter(isEntity);
    const owner = owners.find(({ slot }) => slot.texts && Object.hasOwn(slot.texts, term[2]));
    return owner && { module: owner.module, text: owner.slot.texts?.[term[2]] ?? [] };
  }

  key(holder: Holder): string {
    return this.run.ask(() => this.slotKey(holder), undefined) ?? `${this.module.path}@${holder[2]}`;
  }

  private slotKey([id, part]: Holder): string | undefined {
    const { run, module } = this;
    const term = module.term(id);
    const values = run.evaluate(module, id).filter(isEntity);
    if (part === '()' || part.startsWith(':')) {
      const [callee] = run.contents(values).filter(isCallable);
      return callee && keyOf(callee) + part;
    }
    const [whole] = values.filter(({ slot, is }) => slot.is === 'module' && is === 'itself');
    const [named] = whole && whole.module !== module ? run.member([whole], 'default').filter(isEntity) : values;
    const [held = named] = named ? aliasedBy(run, named) : [];
    // Two variables that were taken out of something may hold the same object.
    if (held?.slot.is === 'variable')
      return keyOf(held) + (held.module.term(held.slot.value ?? 0)[0] === 'member' ? '' : '=');
    if (held?.is === 'itself' && held.slot.is === 'function') return `${keyOf(held)}:0`;
    if (part) {
      const [owner] = term[0] === 'member' ? run.settle(run.evaluate(module, term[1])).filter(isEntity) : values;
      return owner && keyOf(owner) + part;
    }
    const source =
      whole?.module.path ?? module.targets.get(term[0] === 'member' && term[2] === 'default' ? term[1] : id)?.file;
    return source === undefined ? (held?.is === 'itself' ? keyOf(held) : undefined) : `${source}#0`;
  }

  argument({ texts = [], values = [], inline, holder, options, open }: SiteArgument): Argument {
    const { run, module } = this;
    const each = (read: (id: TermId) => Definition[]): Definition[] => [
      ...new Set(values.flatMap((id) => run.ask(() => read(id), []))),
    ];
    return {
      texts: texts.map((text) => this.text(text)),
      functions: each((id) => calledBy(run, run.evaluate(module, id))),
      variables: each((id) =>
        definitionsOf(symbolsOf(run, run.evaluate(module, id)).filter(({ slot }) => slot.is !== 'function')).concat(
          componentsIn(run, run.evaluate(module, id)),
        ),
      ),
      inline,
      key: holder && this.key(holder),
      options:
        options && Object.fromEntries(Object.entries(options).map(([key, value]) => [key, this.argument(value)])),
      open,
    };
  }

  call({ owner, line, path, extent, awaited, callee: id, args, chained, receiver, result, decorates }: Site): Call[] {
    const { run, module } = this;
    const from = module.definitionOf(module.slot(owner));
    if (!from) return [];
    const settled = (term: TermId): ReturnType<Evaluator['settle']> =>
      run.ask(() => run.settle(run.evaluate(module, term)), []);
    const values = settled(id);
    const instances = receiver ? settled(receiver[0]).filter((value) => value.is === 'instance') : [];
    const call: Call = {
      from,
      line,
      path,
      extent,
      awaited,
      name: path.at(-1) ?? '',
      api: run.ask(() => soleApi(run, values), undefined),
      callee: values.some(isEntity)
        ? 'project'
        : values.some((value) => isForeign(value) && apiOfValue(value))
          ? 'foreign'
          : 'unknown',
      args: args.map((each) => this.argument(each)),
      chained: chained && this.argument(chained),
      receiver: receiver && this.key(receiver),
      classes: instances.filter(isEntity).map(keyOf),
      result: result && this.key(result),
      decorates: decorates === undefined ? undefined : module.definitionOf(module.slot(decorates)),
    };
    return [call];
  }

  jobs(): FileSites['jobs'] {
    const { run, module } = this;
    return module.facts.slots.flatMap(({ is, texts, members }) => {
      const name = is === 'object' ? (texts?.id ?? texts?.name) : undefined;
      const handler = members?.handler ?? members?.run ?? members?.process ?? members?.execute;
      const handlers = name && handler ? run.ask(() => calledBy(run, run.evaluate(module, handler)), []) : [];
      return name && handlers.length > 0 ? { name: this.text(name).text, handlers } : [];
    });
  }
}

export function readSites(run: Evaluator, module: Module): FileSites {
  const { calls, flows, tags } = JSON.parse(module.facts.sites) as SiteFacts;
  const reader = new Reader(run, module);
  return {
    calls: calls.flatMap((site) => reader.call(site)),
    flows: flows.map(([to, from]) => [reader.key(to), reader.key(from)]),
    tags: tags.flatMap(({ owner, ...tag }) => {
      const from = module.definitionOf(module.slot(owner));
      return from ? { from, ...tag } : [];
    }),
    jobs: reader.jobs(),
  };
}

/** The strings of an argument that have no computed part. */
export const literalsOf = (argument: Argument | undefined): string[] =>
  argument?.texts.flatMap(({ text }) => (text.includes(HOLE) ? [] : text)) ?? [];

/** A symbol for a callback that has none, or for a call that only names its handlers. It is named as a callback is. */
export function symbolFor({ from, path, line, extent }: Call, label: string): Definition {
  const callee = path.length > 2 ? [path[0], path.at(-1)] : path;
  const name = `${callee.join('.')}(${JSON.stringify(label.replaceAll(HOLE, '…'))})`;
  const lines = { line, startLine: line, endLine: extent[2] };
  return {
    id: -1,
    name,
    file: from.file,
    ...lines,
    kind: 'function',
    signature: name,
    exported: false,
    callback: true,
  };
}
