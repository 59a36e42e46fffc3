import ts from 'typescript';
import { exportEntries } from '../../../syntax/imports/exports';
import { unwrap } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { pascalCase } from '../../../syntax/templates/statements';
import { isRenderedTag, templateAt } from '../../../syntax/templates/with-template';
import type { Builder } from './builder';
import { keyOf } from './declarations';
import { GLOBAL, UNKNOWN, type TermId } from './facts';

/** What the names in a template mean, where the scripts' scopes do not say. */

const hasSetupScript = perSource((source: Source) => /<script\b[^<]{0,500}?\ssetup\b/.test(source.text));

/** The options object or the class that a Vue file exports. */
function componentOf({ tree }: Source): ts.Node | undefined {
  const entry = exportEntries(tree.statements).find(
    (each) => each.form === 'anonymous' || each.form === 'default' || ('name' in each && each.name === 'default'),
  );
  const value = entry?.form === 'default' ? unwrap(entry.value) : entry?.node;
  return value && ts.isCallExpression(value) ? value.arguments[0] : value;
}

function optionOf(component: ts.Node | undefined, key: string): ts.ObjectLiteralExpression | undefined {
  const options = component && ts.isObjectLiteralExpression(component) ? [...component.properties] : [];
  const value = options.filter(ts.isPropertyAssignment).find(({ name }) => keyOf(name) === key)?.initializer;
  return value && ts.isObjectLiteralExpression(value) ? value : undefined;
}

const keysOf = (component: ts.Node | undefined, key: string): string[] =>
  optionOf(component, key)?.properties.flatMap(({ name }) => keyOf(name) ?? []) ?? [];

function optionsScope(builder: Builder, component: ts.Node | undefined): TermId {
  const { terms } = builder;
  if (component && ts.isClassDeclaration(component)) return terms.add('this', builder.slotOf(component));
  if (!component || !ts.isObjectLiteralExpression(component)) return UNKNOWN;
  const option = (name: string): TermId => terms.member(builder.value(component), name);
  return terms.either([
    option('methods'),
    option('computed'),
    terms.call('call', option('setup')),
    terms.call('call', option('data')),
  ]);
}

/** A tag's component: the one that `components` lists under its name, or a variable of that name in camel case. */
function registeredComponent(builder: Builder, { text }: ts.Identifier): TermId | undefined {
  const { source, scopes, terms } = builder;
  const component = componentOf(source);
  const listed = optionOf(component, 'components');
  const key = keysOf(component, 'components').find((each) => pascalCase(each) === text);
  if (listed && key !== undefined) return terms.member(builder.value(listed), key);
  const binding =
    scopes.lookUp(text, source.tree) ?? scopes.lookUp(text.charAt(0).toLowerCase() + text.slice(1), source.tree);
  return binding?.kind === 'import' ? builder.binding(binding, 'value') : undefined;
}

/** Undefined where an identifier means what it would in a script. */
export function templateTerm(builder: Builder, node: ts.Identifier): TermId | undefined {
  const { source, scopes, terms } = builder;
  const binding = scopes.bindingOf(node);
  if (source.dialect === 'svelte') {
    // `$cart` reads the store `cart`, and gives a value of which nothing is known.
    return !binding && node.text.startsWith('$') && scopes.lookUp(node.text.slice(1), node) ? UNKNOWN : undefined;
  }
  const template = templateAt(source, node);
  if (!template || source.dialect === 'astro' || (binding && binding.scope !== source.tree)) return undefined;
  if (source.dialect === 'angular') return terms.member(terms.add('host'), node.text);
  if (source.dialect !== 'vue') {
    const host = source.all(ts.SyntaxKind.ClassDeclaration).find(({ pos }) => pos === template.host);
    return host ? terms.member(terms.add('this', builder.slotOf(host)), node.text) : UNKNOWN;
  }
  if (isRenderedTag(source, node)) return registeredComponent(builder, node);
  if (hasSetupScript(source)) return undefined;
  const component = componentOf(source);
  // Options mostly pass an import on under its own name, unless they define that name.
  if (
    binding &&
    ![...keysOf(component, 'methods'), ...keysOf(component, 'computed'), ...keysOf(component, 'props')].includes(
      node.text,
    )
  )
    return undefined;
  return terms.member(component ? optionsScope(builder, component) : GLOBAL, node.text);
}
