import globals from 'globals';
import ts from 'typescript';
import { isMarkup } from '../../project/dialect';
import { calledName, callsNamed, isAccess, isCall, lastName } from '../../semantics/flow/expressions';
import { moduleApi } from '../../semantics/libraries/api';
import { moduleRequests } from '../../syntax/imports/requests';
import { callTaking, isWritten, unwrap, withWrappers } from '../../syntax/nodes';
import { perSource, type Source } from '../../syntax/parse';
import { scopesOf } from '../../syntax/scopes';
import type { GlobalNames } from './claims';

/** Set by engines, bundlers, test runners and script tags that the `globals` package does not list. */
const OTHER_GLOBALS = `arguments Bun Deno EdgeRuntime Netlify WebSocketPair HTMLRewriter Cypress cy vi d3 google gapi ga gtag
  dataLayer grecaptcha Stripe ace monaco CodeMirror acquireVsCodeApi ActiveXObject Components Services wx uni figma jsPDF
  Astro Fastly fastly awslambda Temporal Iterator AsyncIterator DisposableStack AsyncDisposableStack SuppressedError gc`;

/** Shells and databases declare words such as `db`, `find` and `config`, which elsewhere are forgotten imports. */
const NICHE =
  /^(?:mongo|shelljs|couch|nashorn|rhino|wsh|applescript|phantomjs|prototypejs|meteor|protractor|embertest|vue|svelte|astro)$/;

const RUNTIME = new Set([
  ...Object.entries(globals).flatMap(([environment, names]) => (NICHE.test(environment) ? [] : Object.keys(names))),
  ...OTHER_GLOBALS.split(/\s+/),
]);

const VUE_MACRO = /^(?:define(?:Props|Emits|Expose|Options|Slots|Model|PageMeta|Page)|withDefaults|\$\w+)$/;
const NODE_ONLY = /^(?:node:.*|fs|fs\/promises|child_process|https?|net|os|express|koa|fastify)$/;
const GLOBAL_OBJECT = /^(?:window|global|globalThis|self|root)$/;

/** Declared by some runtime, by a compiler, or by the look of it by a bundler: `__DEV__`, `__webpack_require__`. */
export function isProvided(name: string, { dialect }: Source): boolean {
  if (RUNTIME.has(name) || name.startsWith('__')) return true;
  if (dialect === 'astro') return name === 'Astro' || name === 'Fragment';
  return dialect === 'vue' ? VUE_MACRO.test(name) : dialect === 'svelte' && name.startsWith('$');
}

/** Properties of `window` that are far more often a variable that someone forgot to declare. */
const ACCIDENTAL = new Set(
  'name event status length top parent origin closed open close stop find focus external'.split(' '),
);

export const isAccidentalGlobal = (name: string): boolean => ACCIDENTAL.has(name);

/** The file imports a module that only Node has, and does not touch a page. */
export function runsInNode(source: Source): boolean {
  const { free } = scopesOf(source);
  if (free.has('window') || free.has('document')) return false;
  return moduleRequests(source).some(({ specifier, typeOnly }) => !typeOnly && specifier && NODE_ONLY.test(specifier));
}

/** A file that reads this many names which it does not declare would not work at all without them. */
const NAMES_OF_A_TOOLKIT = 4;

/** The packages that a file loads, or calls at its top level, only for the effect. */
const installers = perSource((source): string[] => {
  const isAtTopLevel = (node: ts.Node): boolean =>
    ts.isExpressionStatement(node.parent) && node.parent.parent === source.tree;
  const isRun = (node: ts.Node): boolean =>
    isAccess(node.parent) || (isCall(node.parent) && node.parent.expression === node)
      ? isRun(node.parent)
      : isCall(node) && isAtTopLevel(node);
  return moduleRequests(source).flatMap(({ node, specifier = '.', entries }) => {
    const uses = entries.flatMap(({ local }) => (local && scopesOf(source).bindingOf(local)?.references) ?? []);
    const isBare = ts.isImportDeclaration(node) ? !node.importClause : isRun(node);
    return !specifier.startsWith('.') && !moduleApi(specifier).described && (isBare || uses.some(isRun))
      ? specifier
      : [];
  });
});

/** Such a package may have made the name global: one that it is called by, or a whole set of `unknown` names. */
export const mayBeInstalled = (source: Source, name: string, unknown: number): boolean =>
  installers(source).some(
    (specifier) => unknown >= NAMES_OF_A_TOOLKIT || specifier.split(/\W+/).includes(name.toLowerCase()),
  );

/** `window.name` anywhere in the file says that the author takes it for a global. */
export function globalMembers(source: Source): string[] {
  const uses = [...scopesOf(source).free].flatMap(([name, each]) => (GLOBAL_OBJECT.test(name) ? each : []));
  return uses.map((use) => withWrappers(use).parent).flatMap((node) => (isAccess(node) ? lastName(node) : []));
}

export const hasSeveralScripts = ({ text }: Source): boolean => text.indexOf('<script') !== text.lastIndexOf('<script');

/** A module's top-level names are its own, and it does not lean on other script tags. */
export const isModule = perSource((source): boolean => {
  const { free } = scopesOf(source);
  if (ts.isExternalModule(source.tree) || isMarkup(source.dialect)) return true;
  // A script that may also be loaded as a module probes for `module` first. `require([…])` is AMD.
  const probed = (name: string): boolean => free.get(name)?.some((use) => ts.isTypeOfExpression(use.parent)) ?? false;
  if (probed('module') || probed('exports')) return false;
  const requires = free.get('require')?.some(({ parent }) => isCall(parent) && parent.arguments.length === 1);
  return requires === true || free.has('module') || free.has('exports');
});

const keysOf = (node: ts.Node | undefined): string[] =>
  node && ts.isObjectLiteralExpression(node)
    ? node.properties.flatMap(({ name }) => (name && !ts.isComputedPropertyName(name) ? [name.text] : []))
    : [];

function isGlobalObject(source: Source, expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (!ts.isIdentifier(node)) return false;
  const binding = scopesOf(source).bindingOf(node);
  if (binding?.kind === 'parameter' && isCall(withWrappers(binding.scope).parent) && !callTaking(binding.scope))
    return true;
  // `var self = this` is an instance, while a wrapper's `root` or `global` parameter is the real thing.
  return GLOBAL_OBJECT.test(node.text) && (binding?.kind ?? 'parameter') === 'parameter';
}

function* createdNames(source: Source): Generator<string> {
  const { bindings, free } = scopesOf(source);
  const script = !isModule(source);
  for (const { name, scope, kind } of bindings) {
    const inGlobalBlock = ts.isModuleBlock(scope) && scope.parent.flags & ts.NodeFlags.GlobalAugmentation;
    if (kind !== 'type' && (inGlobalBlock || (script && scope === source.tree))) yield name;
  }
  for (const node of source.all<ts.NamespaceExportDeclaration>(ts.SyntaxKind.NamespaceExportDeclaration))
    yield node.name.text;
  for (const [name, uses] of free) if (uses.some((use) => isWritten(use) && !isStrict(source, use))) yield name;
  for (const { left, operatorToken } of source.all<ts.BinaryExpression>(ts.SyntaxKind.BinaryExpression)) {
    if (operatorToken.kind < ts.SyntaxKind.FirstAssignment || !isAccess(left)) continue;
    if (isGlobalObject(source, left.expression)) yield lastName(left);
  }
  for (const call of callsNamed(
    source,
    'assign',
    'defineProperty',
    'defineProperties',
    'stubGlobal',
    'exposeInMainWorld',
  )) {
    const [first, second] = call.arguments;
    const named = first && isGlobalObject(source, first) ? second : /^(?:stub|expose)/.test(calledName(call)) && first;
    if (named) yield* ts.isStringLiteralLike(named) ? [named.text] : keysOf(named);
  }
  // Constants and globals that a bundler's or a linter's configuration declares.
  for (const { name, initializer } of source.all<ts.PropertyAssignment>(ts.SyntaxKind.PropertyAssignment)) {
    const { text } = name as ts.Identifier;
    if (text === 'define' || text === 'globals') yield* keysOf(initializer);
  }
  for (const node of source.all<ts.NewExpression>(ts.SyntaxKind.NewExpression))
    if (/^(?:Define|Provide)Plugin$/.test(calledName(node))) yield* keysOf(node.arguments?.[0]);
}

/** True where assigning to an undeclared name throws, and does not create a global. */
export function isStrict(source: Source, node: ts.Node): boolean {
  if (ts.isExternalModule(source.tree)) return true;
  return !!ts.findAncestor(node, (outer) => {
    const first = ts.isSourceFile(outer) || ts.isBlock(outer) ? outer.statements[0] : undefined;
    const directive = first && ts.isExpressionStatement(first) ? first.expression : undefined;
    return ts.isClassLike(outer) || (!!directive && ts.isStringLiteral(directive) && directive.text === 'use strict');
  });
}

export const globalNames = perSource((source): GlobalNames => ({
  created: [...new Set(createdNames(source))],
  read: [...scopesOf(source).free.keys()].filter((name) => !isProvided(name, source)),
}));
