import { append } from '../../../base/multimap';
import { METHODS } from '../../libraries/wiring';
import type { Joins } from './joins';
import { HOLE, literalsOf, type Argument, type Call } from './read-sites';
import { segmentsOf, type Match, type Route, type RouteTable } from './route-table';

/** Joins the calls that name a URL to the routes that serve it. */

interface Request {
  call: Call;
  segments: string[];
  /** What stands before the path: a computed part as it is spelled, or an origin. */
  base?: string;
  /** Empty where it is not known. */
  methods: string[];
  /** The call is of a kind that sends a request. Any other only mentions the URL. */
  sends: boolean;
}

/** How a client's paths become the server's: a base URL adds segments, and a proxy drops some. */
interface Shift {
  add: string[];
  drop: number;
}

const AS_WRITTEN: Shift = { add: [], drop: 0 };
const MAX_SHIFTS = 200;
const MAX_VOTERS = 60;

const CLIENT_WORD = /^(?:fetch|fetcher|request|api|http|client|ajax|swr)$/;
/** The words in the name of a base URL that is the application's own, as opposed to `GITHUB_URL`. */
const OWN_BASE_WORD =
  /^(?:this|process|env|environment|config|next|public|vite|react|window|location|origin|get|base|url|uri|path|api|app|site|server|backend|host|root|endpoint|http|https|localhost|\d+)$/;

const wordsOf = (name: string): string[] =>
  name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g)?.map((word) => word.toLowerCase()) ?? [];

const methodsAmong = (words: string[]): string[] =>
  METHODS.filter((method) => words.some((word) => word.toUpperCase().replace(/^DEL$/, 'DELETE') === method));

/** In `request(app).post(…).send(…)` the method is the name of the call that takes the URL. */
function methodsOf(call: Call): string[] {
  const { name, args, api } = call;
  const option = args.find(({ options }) => options?.method)?.options?.method;
  if (option) return methodsAmong(literalsOf(option));
  const named = methodsAmong([...wordsOf(name), ...args.flatMap(literalsOf)]);
  if (named.length > 0) return named;
  const isPlain = args.slice(1, 2).every(({ options, open }) => options && !open);
  const defaultsToGet = api?.behaviour.http === 'request' || /^\$?fetch(?:er)?$|^use/.test(name);
  return defaultsToGet && (isPlain || /swr/i.test(name)) ? ['GET'] : [];
}

function sendsRequest({ api, name, args }: Call): boolean {
  // A function of its own may fetch something other than the key that it is cached under.
  if (api?.described) return api.behaviour.http === 'request' && !args.slice(1).some(({ inline }) => inline);
  const words = wordsOf(name);
  const isVerb =
    methodsAmong(words.length === 1 ? words : words.filter((word) => word !== 'get' && word !== 'options')).length > 0;
  // A mock answers the request that it names.
  if (
    words.some((word) => /^(?:mock|on|wait|intercept|stub|url|path)$/.test(word)) ||
    args.some(({ inline }) => inline && !/swr/i.test(name))
  )
    return false;
  // A package's own `get` is a request only on a client that it made.
  if (api && isVerb) return api.parent?.isInstance ?? false;
  return isVerb || words.some((word) => CLIENT_WORD.test(word)) || args.some(({ options }) => options?.method);
}

function requestsOf(call: Call, baseUrls: ReadonlyMap<string, Argument>): Request[] {
  const isClient = call.api?.behaviour.http === 'request';
  const urls = call.args
    .slice(0, 2)
    .map((argument) => (argument.options ? (argument.options.url ?? argument.options.path) : argument));
  const url =
    urls.find((each) => each?.texts.some(({ text }) => text.includes('/'))) ?? (isClient ? urls[0] : undefined);
  const [start] = baseUrls.get(call.receiver ?? '')?.texts ?? [];
  return (url?.texts ?? []).flatMap((own) => {
    const { text, base } = start && !own.text.includes('://') ? { ...start, text: `${start.text}/${own.text}` } : own;
    const [, origin, path = ''] = /^(\0+(?=\/)|(?:\w+:)?\/\/[^/]*)?([^?#]*)/.exec(text) ?? [];
    // A computed end that is no segment of its own is a query.
    const segments = segmentsOf(path.replace(/(?<=[^/\0])\0+$/, ''));
    if (/\s/.test(path) || segments.every((segment) => segment.includes(HOLE))) return [];
    const isRelative = origin === undefined && !path.startsWith('/');
    if (isRelative && !isClient && !sendsRequest(call)) return [];
    return {
      call,
      segments,
      base: origin?.startsWith(HOLE) ? (base ?? '') : origin,
      methods: methodsOf(call),
      sends: sendsRequest(call),
    };
  });
}

/** A match counts only if it rests on a literal of the URL itself, since `/:a/:b` takes anything. */
function matchesOf(table: RouteTable, { segments }: Request, { add, drop }: Shift): Match[] {
  return table
    .match([...add, ...segments.slice(drop)])
    .filter(({ literal }) => literal.slice(0, add.length).every(Boolean) && literal.slice(add.length).includes(true));
}

/** The shift under which most of one client's URLs are routes. Undefined if they do not seem to be this project's. */
function shiftOf(table: RouteTable, shifts: Shift[], requests: Request[]): Shift | undefined {
  const distinct = [...new Map(requests.map((each) => [each.segments.join('/'), each])).values()].slice(0, MAX_VOTERS);
  const votes = shifts.map(
    (shift) => distinct.filter((each) => matchesOf(table, each, shift).some(({ guessed }) => !guessed)).length,
  );
  const most = Math.max(...votes);
  const shift = shifts[votes.indexOf(most)];
  const isClear = shift === AS_WRITTEN || votes.filter((count) => count === most).length === 1;
  return isClear && most >= 2 && most * 2 > distinct.length ? shift : undefined;
}

function servedBy({ methods }: Request, routes: Route[]): Route[] {
  if (methods.length === 0) return routes;
  return methods.flatMap((method) => {
    const own = routes.filter((route) => route.method === method);
    return own.length > 0 ? own : routes.filter((route) => route.method === 'ANY');
  });
}

/** The package that serves most of one client's requests, which decides where several have the same route. */
function serverOf(joins: Joins, table: RouteTable, requests: Request[], shift: Shift): string | undefined {
  const served = new Map<string, Request[]>();
  for (const request of requests.slice(0, MAX_VOTERS)) {
    const homes = matchesOf(table, request, shift)[0]?.routes.map(({ file }) => joins.packaging.homeOf(file));
    for (const home of new Set(homes)) append(served, home, request);
  }
  const [first, second] = [...served].sort((a, b) => b[1].length - a[1].length);
  return first && first[1].length > 2 * (second?.[1].length ?? 0) ? first[0] : undefined;
}

/** False if the request is not known to reach one route. */
function connect(joins: Joins, request: Request, [best]: Match[], server: string | undefined): boolean {
  const { call, methods, sends } = request;
  const near =
    best && !best.guessed && sends ? joins.nearest(call, servedBy(request, best.routes), ({ file }) => file) : [];
  const atServer = near.filter(({ file }) => joins.packaging.homeOf(file) === server);
  const routes = atServer.length > 0 ? atServer : near;
  const distinct = (part: (route: Route) => string): number => new Set(routes.map(part)).size;
  if (routes.length === 0 || distinct(({ file }) => file) > Math.max(1, methods.length)) return false;
  if (methods.length === 0 && distinct(({ method }) => method) > 1) return false;
  for (const { definition } of routes) joins.connect(call, definition, 'http');
  return true;
}

export function joinRequests(joins: Joins, calls: readonly Call[], table: RouteTable): void {
  const { packaging } = joins;
  const baseUrls = new Map<string, Argument>();
  for (const {
    api,
    result,
    args: [first],
  } of calls) {
    const base =
      api?.behaviour.http === 'client' &&
      (first?.options?.baseURL ?? first?.options?.prefixUrl ?? first?.options?.prefix);
    if (base && result !== undefined) baseUrls.set(result, base);
  }
  const clients = new Map<string, Request[]>();
  for (const call of calls) {
    const { route, decorates, api, path, name, from } = call;
    if (
      route ||
      decorates ||
      api?.behaviour.routing ||
      api?.behaviour.http === 'client' ||
      /^(?:use|route|describe|it|test)$/.test(name)
    )
      continue;
    const client = path.length > 1 ? path.at(-2) : name;
    for (const request of requestsOf(call, baseUrls))
      append(clients, [packaging.homeOf(from.file), request.sends, request.base ?? client].join(' '), request);
  }

  const added = table
    .prefixes()
    .sort((a, b) => a.length - b.length)
    .slice(0, MAX_SHIFTS);
  const shifts = [AS_WRITTEN, ...added.map((add) => ({ add, drop: 0 })), { add: [], drop: 1 }, { add: [], drop: 2 }];
  for (const requests of clients.values()) {
    const voted = shiftOf(table, shifts, requests);
    const server = serverOf(joins, table, requests, voted ?? AS_WRITTEN);
    for (const request of requests) {
      const { base, call, sends } = request;
      const isRemote = base?.includes('//') && !/\/\/(?:localhost|127\.0\.0\.1|\0)/.test(base);
      const isOwn =
        base === undefined ||
        packaging.isTest(call.from.file) ||
        wordsOf(base).every((word) => OWN_BASE_WORD.test(word));
      // One URL that fits proves little where the same base has many that do not.
      const isLone = base === undefined || requests.length <= 2 || packaging.isTest(call.from.file);
      const trusted = isRemote ? [] : [...(voted ? [voted] : []), ...(isOwn && isLone ? [AS_WRITTEN] : [])];
      const matches = trusted.flatMap((shift) => matchesOf(table, request, shift));
      if (connect(joins, request, matches, server)) continue;
      const tried = sends && !isRemote && !voted ? shifts : [AS_WRITTEN];
      const doubtful = matches.length > 0 ? matches : tried.flatMap((shift) => matchesOf(table, request, shift));
      const exact = doubtful.filter(({ guessed }) => !guessed).slice(0, matches.length > 0 ? 1 : undefined);
      for (const { routes } of exact.length > 0 ? exact : matches)
        for (const { definition } of servedBy(request, routes)) joins.suspect(call, definition);
    }
  }
}
