import ts from 'typescript';
import { lineAt, lineStarts } from '../lines';
import { memberPath } from '../nodes';
import { parse, perSource, type Source } from '../parse';
import { compileAngular } from './angular';
import { Statements, type Statement, type TemplateName } from './statements';
import { compileAstro, compileSvelte } from './svelte';
import { compileVue } from './vue';

export interface Template {
  /** Where its code starts in the tree. */
  start: number;
  /** The position of the Angular class that holds it inline. */
  host?: number;
  names: TemplateName[];
}

/**
 * A file with its templates compiled to statements after the last line of its scripts. The scripts' offsets and node
 * numbers stay as they are, and `lineOf` gives the line in the template.
 */
export interface TemplatedSource extends Source {
  templates?: Template[];
}

const COMPILERS = { vue: compileVue, svelte: compileSvelte, astro: compileAstro, angular: compileAngular };

/** The text of `template` or `templateUrl` in each `@Component({…})` of a file. */
export function componentOptions(source: Source, key: string): { host: ts.Node; value: ts.StringLiteralLike }[] {
  return source.all<ts.Decorator>(ts.SyntaxKind.Decorator).flatMap(({ expression: call, parent: host }) => {
    const options =
      ts.isCallExpression(call) && memberPath(call.expression)?.at(-1) === 'Component' && call.arguments[0];
    if (!options || !ts.isObjectLiteralExpression(options)) return [];
    return options.properties
      .filter(ts.isPropertyAssignment)
      .flatMap(({ name, initializer: value }) =>
        ts.isIdentifier(name) && name.text === key && ts.isStringLiteralLike(value) ? { host, value } : [],
      );
  });
}

function compile(source: Source): { out: Statements; host?: number }[] {
  const { dialect, text, tree } = source;
  if (dialect in COMPILERS) {
    const out = new Statements();
    COMPILERS[dialect as keyof typeof COMPILERS](text, out);
    return [{ out }];
  }
  return componentOptions(source, 'template').map(({ host, value }) => {
    const out = new Statements();
    compileAngular(text.slice(0, value.end - 1), out, value.getStart(tree) + 1);
    return { out, host: host.pos };
  });
}

function assemble(source: Source, language: Language, templates: ReturnType<typeof compile>): TemplatedSource {
  let text = `${source.tree.text}\n`;
  const scriptEnd = text.length;
  const lines: number[] = [];
  const write = (code: string, line: number): void => {
    text += `${code}\n`;
    code.split('\n').forEach((_, index) => lines.push(Math.min(line + index, source.lines)));
  };
  const emit = ({ code, offset, opens }: Statement): void =>
    write(opens ? `${code} {` : `${code}\n;`, source.lineOf(offset));
  write(';', source.lines);
  for (const { out } of templates) out.all.filter(({ topLevel }) => topLevel).forEach(emit);
  const placed = templates.map(({ out, host }) => {
    const start = text.length;
    write('(async () => {', 1);
    out.all.filter(({ topLevel }) => !topLevel).forEach(emit);
    write('});', source.lines);
    return { start, host, names: out.names };
  });
  const parsed = parse(text, language);
  const starts = lineStarts(text.slice(scriptEnd));
  const lineOf = (at: ts.Node | number): number => {
    const offset = typeof at === 'number' ? at : at.getStart(parsed.tree);
    return offset < scriptEnd ? source.lineOf(offset) : (lines[lineAt(starts, offset - scriptEnd) - 1] ?? source.lines);
  };
  return {
    ...source,
    ...parsed,
    text: source.text,
    dialect: source.dialect,
    lines: source.lines,
    lineOf,
    templates: placed,
  };
}

type Language = 'js' | 'ts' | 'tsx';

/** Replaces each statement that does not parse by its words, so that it cannot swallow those after it. */
function repair(out: Statements, language: Language): void {
  for (const statement of out.all.splice(0)) {
    const { code, offset, opens } = statement;
    if (code === '}' || !parse(`async () => {${code}\n${opens ? '{}' : ''}}`, language).error) out.all.push(statement);
    else {
      out.words(code, offset);
      if (opens) out.all.push({ code: '', offset, opens });
    }
  }
}

export const withTemplates = perSource((source): TemplatedSource => {
  // After a syntax error nothing is known of where the script ends.
  const templates = source.error ? [] : compile(source);
  if (templates.length === 0) return source;
  for (const { out } of templates) out.finish();
  const language = source.tree.fileName.endsWith('.tsx') ? 'tsx' : source.typed ? 'ts' : 'js';
  const whole = assemble(source, language, templates);
  if (!whole.error) return whole;
  for (const { out } of templates) repair(out, language);
  return { ...assemble(source, language, templates), error: undefined };
});

/** The template that a node is part of, if any. */
export const templateAt = ({ templates }: TemplatedSource, node: ts.Node): Template | undefined =>
  templates?.findLast(({ start }) => node.end > start);

/** Whether an expression is the name of a component's tag. See `Statements.render`. */
export const isRenderedTag = (source: TemplatedSource, node: ts.Node): boolean =>
  ts.isTaggedTemplateExpression(node.parent) &&
  node.parent.template.end - node.end === 2 &&
  templateAt(source, node) !== undefined;
