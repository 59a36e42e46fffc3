import { append } from '../../../base/multimap';
import { pascalCase } from '../../../syntax/templates/statements';
import type { Message } from '../../libraries/wiring';
import type { Links } from '../calls/link';
import { RECEIVING, SENDING } from '../extract/site-facts';
import type { Definition } from '../model';
import type { Joins, Origin } from './joins';
import { isVariableKey, literalsOf, symbolFor, type Argument, type Call } from './read-sites';

/** Jobs, events and the names in templates: what is sent to a literal name, and what is registered for it. */

const EMITTER: Message = { channel: 'emitter', via: 'event', entry: 'listener' };

interface Receiver {
  call: Call;
  message: Message;
  name: string;
  /** Of a queue: the one kind of job that it takes. */
  job?: string;
}

const flattened = (argument: Argument): Argument[] => [
  argument,
  ...Object.values(argument.options ?? {}).flatMap(flattened),
];

/** An object that no library file knows is taken for an emitter by the names of its methods. */
const messageOf = ({ api, name }: Call, end: 'sends' | 'receives'): Message | undefined =>
  api?.behaviour[end] ?? ((end === 'sends' ? SENDING : RECEIVING).test(name) ? EMITTER : undefined);

/** Undefined where it cannot be told. */
function isSameEmitter(a: Call, b: Call): boolean | undefined {
  if (a.receiver === undefined || b.receiver === undefined) return undefined;
  if (a.receiver === b.receiver) return true;
  if (isVariableKey(a.receiver) && isVariableKey(b.receiver)) return false;
  return a.classes.some((each) => b.classes.includes(each)) || undefined;
}

export class Messages {
  /** The name that each queue was made or injected with. */
  private readonly named = new Map<string, string[]>();
  private readonly receivers = new Map<string, Receiver[]>();
  private readonly handlers = new Map<Call, Definition[]>();

  constructor(
    private readonly joins: Joins,
    private readonly links: ReadonlyMap<string, Links>,
    private readonly definitionsIn: (file: string) => readonly Definition[],
  ) {}

  join(): void {
    const files = [...this.links.values()].map(({ sites }) => sites);
    const calls = files.flatMap((file) => file.calls);
    for (const {
      api,
      result,
      args: [first],
    } of calls)
      if (api?.behaviour.names && result !== undefined)
        this.named.set(result, literalsOf(first?.options?.name ?? first));
    for (const call of calls) this.register(call);
    const jobs = new Map<string, Definition[]>();
    for (const { name, handlers } of files.flatMap((file) => file.jobs))
      for (const each of handlers) append(jobs, name, each);
    for (const { file } of [...jobs.values()].flat()) this.joins.receiving.add(file);
    for (const call of calls) this.send(call, jobs);
    for (const tag of files.flatMap((file) => file.tags)) this.render(tag, tag.channel, tag.name);
  }

  private namesOf({ args, chained, receiver }: Call, { name, channel }: Message): string[] {
    if (name === 'receiver') return this.named.get(receiver ?? '') ?? [];
    if (name === 'chain') return literalsOf(chained).map((text) => text.replace(/\s[<[].*/, ''));
    const [first, second] = args;
    if (!name) return literalsOf(first?.options?.name ?? first).concat(channel === 'agenda' ? literalsOf(second) : []);
    return args.flatMap(flattened).flatMap(({ options }) => name.keys.flatMap((key) => literalsOf(options?.[key])));
  }

  private register(call: Call): void {
    const message = messageOf(call, 'receives');
    if (!message) return;
    const { channel, entry } = message;
    const job = message.name === 'receiver' ? literalsOf(call.args[0])[0] : undefined;
    const written = this.namesOf(call, message);
    // A selector lists alternatives, of which each is an element or has an attribute.
    const names =
      channel === 'element'
        ? written.flatMap((each) => each.split(',')).map((each) => /\[[\w-]+\]/.exec(each)?.[0] ?? each.trim())
        : written;
    const given = call.args.flatMap(flattened).flatMap(({ functions, variables }) => [...functions, ...variables]);
    for (const { file } of names.length > 0 ? [call.from, ...given] : []) this.joins.receiving.add(file);
    for (const name of names) {
      const receiver = { call, message, name, job };
      append(this.receivers, channel === 'component' ? pascalCase(name) : name, receiver);
      // Most listeners of an emitter wait for a stream or a process, and are no way in.
      if (entry && channel !== 'emitter') this.enter(receiver);
    }
  }

  private enter(receiver: Receiver): Definition[] {
    const { message, name, job } = receiver;
    const handlers = this.handlersOf(receiver);
    for (const each of handlers) if (message.entry) this.joins.enter(each, { kind: message.entry, name: job ?? name });
    return handlers;
  }

  private handlersOf({ call, message, name }: Receiver): Definition[] {
    let handlers = this.handlers.get(call);
    if (handlers) return handlers;
    const { decorates, args, from } = call;
    const given = args.flatMap(flattened);
    const inline = given.findLast((each) => each.inline)?.inline;
    if (decorates && message.method)
      handlers = this.definitionsIn(from.file).filter(
        (each) => each.owner === decorates && each.name.endsWith(`.${message.method}`),
      );
    else if (decorates) handlers = [decorates];
    else if (inline) handlers = [this.symbolOf(call, name, inline)];
    else
      handlers =
        given.findLast(({ functions }) => functions.length > 0)?.functions.slice(0, 1) ??
        (message.via === 'template' ? (args[1]?.variables ?? []) : []);
    this.handlers.set(call, handlers);
    return handlers;
  }

  /** The calls in a listener without a name belong to the function around it. Its symbol has them too. */
  private symbolOf(call: Call, name: string, [start, end]: [number, number]): Definition {
    const symbol = symbolFor(call, name);
    this.joins.symbols.push(symbol);
    for (const edge of this.links.get(call.from.file)?.edges ?? []) {
      const lines = edge.from === call.from ? edge.lines.filter((line) => start <= line && line <= end) : [];
      if (lines.length > 0) this.joins.edges.push({ ...edge, from: symbol, lines });
    }
    return symbol;
  }

  private send(call: Call, jobs: ReadonlyMap<string, Definition[]>): void {
    const message = messageOf(call, 'sends');
    if (!message) return;
    const names = this.namesOf(call, message);
    const kinds = message.name === 'receiver' ? literalsOf(call.args[0]) : [];
    const takes = ({ job }: Receiver): boolean =>
      job === undefined || job === '*' || kinds.length === 0 || kinds.includes(job);
    const isUnnamed = names.length === 0 && message.name === 'receiver';
    const candidates = isUnnamed
      ? [...this.receivers.values()].flat()
      : names.flatMap((name) => this.receivers.get(name) ?? []);
    for (const receiver of candidates.filter(takes)) {
      const channels = [message.channel, receiver.message.channel];
      const isSameChannel = channels[0] === channels[1];
      if (!isSameChannel && (isUnnamed || !channels.includes('emitter') || receiver.message.via === 'template'))
        continue;
      const isSure =
        !isSameChannel || isUnnamed ? undefined : message.channel !== 'emitter' || isSameEmitter(call, receiver.call);
      const isVisible = this.joins.nearest(call, [receiver], (each) => each.call.from.file).length > 0;
      if (isSure === false || !isVisible) continue;
      if (isSure) for (const handler of this.enter(receiver)) this.joins.connect(call, handler, message.via);
      else for (const handler of this.handlersOf(receiver)) this.joins.suspect(call, handler);
    }
    for (const name of message === EMITTER ? names : []) {
      const handlers = this.joins.nearest(call, jobs.get(name) ?? [], ({ file }) => file);
      const isSure = handlers.length === 1 && /job|queue|task/i.test(call.path.join());
      for (const handler of handlers) {
        if (isSure) this.joins.enter(handler, { kind: 'job', name });
        if (isSure) this.joins.connect(call, handler, 'queue');
        else this.joins.suspect(call, handler);
      }
    }
  }

  private render(tag: Origin, channel: string, name: string): void {
    const named = this.receivers.get(name)?.filter(({ message }) => message.channel === channel) ?? [];
    const targets = this.joins
      .nearest(tag, named, ({ call }) => call.from.file)
      .flatMap((each) => this.handlersOf(each));
    for (const target of targets) {
      if (targets.length > 1) this.joins.suspect(tag, target);
      else this.joins.connect(tag, target, 'template', channel === 'pipe' ? 'calls' : 'renders');
    }
  }
}
