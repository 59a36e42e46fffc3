import ts from 'typescript';
import { chainedArgument, functionName } from '../../../syntax/function-names';
import { loaderOf } from '../../../syntax/imports/specifiers';
import { isFunction, unwrap, withWrappers } from '../../../syntax/nodes';
import { isRenderedTag } from '../../../syntax/templates/with-template';
import { LIBRARIES } from '../../libraries';
import { wiringNamed } from '../../libraries/api';
import { slotTerm, type Builder } from './builder';
import { keyOf } from './declarations';
import { FOREIGN, MODULE_SLOT, type SlotId } from './facts';
import { declaredHolder, holderOf, storedIn } from './holders';
import { RECEIVING, SENDING, type Holder, type Site, type SiteArgument, type SiteFacts } from './site-facts';
import { hasLiteral, isUrlLike, textsOf } from './texts';

type Call = ts.CallExpression | ts.NewExpression;

const MAX_ARGUMENTS = 8;
const MAX_OPTIONS = 300;
const MAX_NESTING = 3;

const OPTION = /^(?:url|path|method|prefix|prefixUrl|baseURL|baseUrl|handler|name|id|event|cron|selector|run|process)$/;
const PROCEDURE_CALLS = new Set(LIBRARIES.flatMap(({ procedureCalls = [] }) => procedureCalls));
const ROUTER_NAME = /app$|router|routes?$|server$|fastify|^api$/i;

/** `a.b().c` as `['a', 'b', 'c']`. */
function spelledPath(expression: ts.Expression): string[] {
  const names: string[] = [];
  for (let node = unwrap(expression); ; node = unwrap(node.expression)) {
    if (ts.isPropertyAccessExpression(node)) names.unshift(node.name.text);
    else if (!ts.isCallExpression(node) && !ts.isAwaitExpression(node) && !ts.isNewExpression(node))
      return [ts.isIdentifier(node) ? node.text : node.kind === ts.SyntaxKind.ThisKeyword ? 'this' : '', ...names];
  }
}

function addValues(builder: Builder, expression: ts.Expression, argument: SiteArgument, depth = 0): void {
  const node = unwrap(expression);
  if (isFunction(node) && !functionName(node)) {
    argument.inline = [builder.source.lineOf(node), builder.source.lineOf(node.end)];
    return;
  }
  const term = ts.isArrayLiteralExpression(node) ? FOREIGN : builder.value(node);
  if (term > FOREIGN) (argument.values ??= []).push(term);
  const inner = ts.isCallExpression(node) ? node.arguments : ts.isArrayLiteralExpression(node) ? node.elements : [];
  for (const each of depth < MAX_NESTING ? inner.slice(0, MAX_ARGUMENTS) : [])
    addValues(builder, each, argument, depth + 1);
}

function optionsOf(builder: Builder, literal: ts.ObjectLiteralExpression, all: boolean, depth: number): SiteArgument {
  const options = Object.create(null) as Record<string, SiteArgument>;
  for (const property of literal.properties.slice(0, MAX_OPTIONS)) {
    const key = keyOf(property.name);
    if (key === undefined || !(all || OPTION.test(key))) continue;
    if (ts.isPropertyAssignment(property)) options[key] = argumentOf(builder, property.initializer, all, depth + 1);
    else if (ts.isShorthandPropertyAssignment(property))
      options[key] = argumentOf(builder, property.name, all, depth + 1);
    else options[key] = { values: [slotTerm(builder, property)] };
  }
  return { options, open: literal.properties.some(ts.isSpreadAssignment) || undefined };
}

/** `all` keeps every key of an object literal, and else only those that name a URL, a message or a handler. */
function argumentOf(builder: Builder, expression: ts.Expression, all = false, depth = 0): SiteArgument {
  const node = unwrap(expression);
  if (ts.isObjectLiteralExpression(node)) return depth < MAX_NESTING ? optionsOf(builder, node, all, depth) : {};
  const choices = ts.isArrayLiteralExpression(node) ? node.elements.slice(0, MAX_OPTIONS) : [node];
  const texts = choices
    .flatMap((each) => textsOf(builder, each))
    .filter((text) => text.some((part) => typeof part === 'string' || part[0] > FOREIGN));
  const argument: SiteArgument = texts.length > 0 ? { texts } : {};
  if (ts.isLiteralExpression(node) || ts.isTemplateExpression(node)) return argument;
  addValues(builder, node, argument);
  if (!ts.isArrayLiteralExpression(node)) argument.holder = holderOf(builder, node);
  return argument;
}

/** Whether an argument, or the `url` or `path` in it, looks like a URL. */
function namesUrl(builder: Builder, expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (!ts.isObjectLiteralExpression(node)) return !ts.isCallExpression(node) && textsOf(builder, node).some(isUrlLike);
  return node.properties.some(
    (each) =>
      ts.isPropertyAssignment(each) &&
      /^(?:url|path)$/.test(keyOf(each.name) ?? '') &&
      namesUrl(builder, each.initializer),
  );
}

const makesRouter = (name: string): boolean => /routers?$/i.test(name);

function isWanted(builder: Builder, call: Call, path: string[]): boolean {
  const name = path.at(-1) ?? '';
  const args = call.arguments?.slice(0, 2) ?? [];
  const [first] = args;
  if (path.length > 2 && (PROCEDURE_CALLS.has(name) || /trpc|caller|^api$/i.test(path[0] ?? ''))) return true;
  if (ts.isDecorator(call.parent)) return true;
  if (!first || loaderOf(call as ts.CallExpression) || path[0] === 'console') return false;
  if (ts.isNewExpression(call) && textsOf(builder, first).some(hasLiteral))
    return !/Error$|Exception$|^(?:URL|RegExp|Date|Request)$/.test(name);
  const isNamed =
    wiringNamed(name).length > 0 ||
    SENDING.test(name) ||
    RECEIVING.test(name) ||
    makesRouter(name) ||
    /fetch/i.test(name);
  if (isNamed) return true;
  // A URL that is built for another call belongs to that one.
  const isPart = textsOf(builder, call).some(isUrlLike) && ts.isCallExpression(withWrappers(call).parent);
  return !isPart && args.some((each) => namesUrl(builder, each));
}

/** Leaves out `map.get(key)` and its like, which name nothing and hand over nothing. */
const saysAnything = ({ texts, values, inline, options = {} }: SiteArgument): boolean =>
  (texts ?? values ?? inline) !== undefined || Object.values(options).some(saysAnything);

function siteOf(builder: Builder, call: Call, path: string[], ownerOf: (node: ts.Node) => SlotId): Site | undefined {
  const { source } = builder;
  const callee = unwrap(call.expression);
  const name = path.at(-1) ?? '';
  const isProcedureCall = path.length > 2 && (PROCEDURE_CALLS.has(name) || /trpc|caller|^api$/i.test(path[0] ?? ''));
  const args = (call.arguments?.slice(0, MAX_ARGUMENTS) ?? []).map((each) =>
    argumentOf(builder, each, makesRouter(name)),
  );
  const decorated = ts.isDecorator(call.parent) ? call.parent.parent : undefined;
  if (!decorated && !isProcedureCall && !args.some(saysAnything) && !/^(?:use|route|register)$/.test(name))
    return undefined;
  const chained = ts.isCallExpression(call) ? chainedArgument(call, /^(?:route|command)$/) : undefined;
  const site: Site = {
    owner: ownerOf(call),
    line: source.lineOf(ts.isPropertyAccessExpression(callee) ? callee.name : call),
    path,
    callee: builder.value(callee),
    args,
    extent: [callee.end, call.end, source.lineOf(call.end)],
    chained: chained && argumentOf(builder, chained),
  };
  const { parent } = withWrappers(call);
  if (
    ts.isAwaitExpression(parent) ||
    (ts.isPropertyAccessExpression(parent) && /^(?:then|expect|send)$/.test(parent.name.text))
  )
    site.awaited = true;
  if (!decorated) {
    if (ts.isPropertyAccessExpression(callee)) site.receiver = holderOf(builder, callee.expression);
    else if (ts.isIdentifier(callee)) site.receiver = holderOf(builder, callee);
    site.result = holderOf(builder, call);
  } else if (ts.isClassLike(decorated) || ts.isMethodDeclaration(decorated)) {
    site.decorates = builder.slotOf(decorated);
    site[ts.isClassLike(decorated) ? 'result' : 'receiver'] = [
      slotTerm(builder, ts.isClassLike(decorated) ? decorated : decorated.parent),
      '',
      call.end,
    ];
  } else site.result = declaredHolder(builder, decorated);
  return site;
}

/** How routers travel: into a function, out of one, or into another name. */
function collectFlows(builder: Builder): SiteFacts['flows'] {
  const flows: SiteFacts['flows'] = [];
  const isRouted = (use: ts.Node): boolean =>
    ts.isPropertyAccessExpression(use.parent) &&
    wiringNamed(use.parent.name.text).some(({ routing }) => routing === 'mount');
  for (const { name, kind, references, declarations } of builder.scopes.bindings) {
    const declaration = declarations[0]?.parent;
    const isUsed = (use: ts.Node): boolean =>
      ts.isPropertyAccessExpression(use.parent) &&
      wiringNamed(use.parent.name.text).some(({ routing }) => routing) &&
      ts.isCallExpression(use.parent.parent) &&
      use.parent.parent.arguments.length > 1;
    if (
      !declaration ||
      kind === 'function' ||
      kind === 'class' ||
      !(ROUTER_NAME.test(name) || references.some((use) => isRouted(use) || isUsed(use)))
    )
      continue;
    const made =
      ts.isVariableDeclaration(declaration) && declaration.initializer ? unwrap(declaration.initializer) : undefined;
    const factory = made && ts.isAwaitExpression(made) ? made.expression : made;
    const own = references[0] && holderOf(builder, references[0]);
    if (!own) continue;
    if (factory && ts.isCallExpression(factory))
      flows.push([own, [builder.value(factory.expression), '()', factory.end]]);
    for (const use of references) {
      const call = withWrappers(use).parent;
      const index = ts.isCallExpression(call) ? call.arguments.indexOf(withWrappers(use) as ts.Expression) : -1;
      const kept = storedIn(builder, use);
      if (kept) flows.push([kept, own]);
      else if (index >= 0)
        flows.push([own, [builder.value((call as Call).expression), `:${index}`, call.end] satisfies Holder]);
    }
  }
  return flows;
}

function collectTags(builder: Builder): SiteFacts['tags'] {
  const { source, scopes } = builder;
  const classes = source.all<ts.ClassDeclaration>(ts.SyntaxKind.ClassDeclaration);
  const angular = (source.templates ?? []).flatMap(({ host, names }) => {
    const holder = classes.find(({ pos }) => pos === host);
    const owner = holder ? builder.slotOf(holder) : MODULE_SLOT;
    return names.map(({ kind, name, offset }) => ({ owner, channel: kind, name, line: source.lineOf(offset) }));
  });
  const free =
    source.dialect === 'vue' ? [...scopes.free.values()].flat().filter((use) => isRenderedTag(source, use)) : [];
  return [
    ...angular,
    ...free.map((use) => ({ owner: MODULE_SLOT, channel: 'component', name: use.text, line: source.lineOf(use) })),
  ];
}

export function collectSites(builder: Builder, ownerOf: (node: ts.Node) => SlotId): SiteFacts {
  const { source } = builder;
  const all = [ts.SyntaxKind.CallExpression, ts.SyntaxKind.NewExpression].flatMap((kind) =>
    source.all<Call>(kind as Call['kind']),
  );
  const calls = all.flatMap((call) => {
    const path = spelledPath(call.expression);
    return (isWanted(builder, call, path) && siteOf(builder, call, path, ownerOf)) || [];
  });
  return { calls, flows: collectFlows(builder), tags: collectTags(builder) };
}
