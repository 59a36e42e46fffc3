import path from 'node:path';
import { isModifierFlagSet } from 'ts-api-utils';
import ts from 'typescript';
import type { ModuleFiles } from '../sandbox/module-files';
import type { TestPlan, TestRequest, WrittenTest } from './plan';

const literal = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

const indented = (code: string): string => code.replace(/^(?=.)/gm, '  ');

const calleeOf = (node: ts.Node): string | undefined =>
  ts.isCallExpression(node) && ts.isIdentifier(node.expression) ? node.expression.text : undefined;

const partOf = (statement: ts.Statement): ts.CallExpression | undefined =>
  ts.isExpressionStatement(statement) && /^(?:control|trigger)$/.test(calleeOf(statement.expression) ?? '')
    ? (statement.expression as ts.CallExpression)
    : undefined;

/** Turns a script's calls into those of a test runner, and keeps the rest of its text as it is. */
class Translation {
  readonly todo = new Set<string>();
  readonly helpers = new Set<'sleep' | 'assert' | 'require' | 'asModule'>();
  private readonly tree: ts.SourceFile;
  /** Functions that become the body of an async test. */
  private readonly bodies = new Set<ts.Node>();

  constructor(
    private readonly request: TestRequest,
    private readonly files: ModuleFiles,
  ) {
    this.tree = ts.createSourceFile('script.js', request.script, ts.ScriptTarget.Latest, true);
  }

  /** The script's set-up and then one part, since each part expects fresh modules. */
  body(part: string): string {
    const { statements } = this.tree;
    const [run] =
      statements.flatMap((each) => partOf(each) ?? []).findLast((call) => calleeOf(call) === part)?.arguments ?? [];
    const setUp = statements.filter((each) => !partOf(each)).map((each) => this.text(each));
    if (!run) this.todo.add(`Call what the script gives to ${part}().`);
    return [...setUp, ...(run ? [this.call(run, setUp.join('\n'))] : [])].join('\n');
  }

  private call(run: ts.Expression, setUp: string): string {
    if (!ts.isArrowFunction(run) && !ts.isFunctionExpression(run)) return `await (${this.text(run)})();`;
    this.bodies.add(run);
    if (!ts.isBlock(run.body))
      return `await ${ts.isCallExpression(run.body) ? this.text(run.body) : `(${this.text(run.body)})`};`;
    const block = this.text(run.body);
    const declared = run.body.statements
      .filter(ts.isVariableStatement)
      .flatMap((each) => each.declarationList.declarations);
    const names = declared.flatMap(({ name }) => name.getText().match(/[\w$]+/g) ?? []);
    // The braces stay only where they keep a name apart from the set-up's.
    return names.some((name) => setUp.split(/[^\w$]+/).includes(name))
      ? block
      : block
          .slice(1, -1)
          .trim()
          .replace(/\n {2}/g, '\n');
  }

  private text(node: ts.Node): string {
    const translated = ts.isCallExpression(node) ? this.translate(node) : undefined;
    if (translated !== undefined) return translated;
    let [text, at] = ['', node.getStart()];
    ts.forEachChild(node, (child) => {
      text += this.tree.text.slice(at, child.getStart()) + this.text(child);
      at = child.end;
    });
    return text + this.tree.text.slice(at, node.end);
  }

  private translate(call: ts.CallExpression): string | undefined {
    const name = calleeOf(call);
    const [first, second] = call.arguments;
    if (name === 'sleep') this.helpers.add('sleep');
    if (name === 'dom' || name === 'render')
      this.todo.add(`Replace ${name}() with your DOM environment or testing library.`);
    if (name === 'expect') {
      this.helpers.add('assert');
      return `assert.ok(${call.arguments.map((each) => this.text(each)).join(', ')})`;
    }
    if (name !== 'load' && name !== 'stub' && name !== 'require') return undefined;
    if (!first || !ts.isStringLiteralLike(first)) return void this.todo.add(`Replace ${name}() of a computed name.`);
    if (name === 'stub') return this.stub(first.text, second ? this.text(second) : '{}');
    const found = name === 'load' ? this.files.fromRoot(first.text) : this.files.named(this.request.source, first.text);
    const module = this.importing(
      call,
      found.kind === 'project' ? this.specifier(found.name) : first.text,
      found.kind === 'project',
    );
    if (name === 'require' || !second) return module;
    const member = ts.isStringLiteralLike(second) ? second.text : this.text(second);
    this.todo.add(`Export ${member} from ${found.name}, if it is not yet.`);
    return `${module}[${this.text(second)}]`;
  }

  private specifier(file: string): string {
    const relative = path.posix.relative(path.posix.dirname(this.request.file), file);
    const { runner } = this.request;
    return (relative.startsWith('../') ? relative : `./${relative}`).replace(
      runner === 'vitest' || runner === 'jest' ? /\.[jt]sx?$/ : /$^/,
      '',
    );
  }

  private importing(call: ts.CallExpression, specifier: string, isOwn: boolean): string {
    if (!this.request.isModule || !isOwn) {
      this.helpers.add('require');
      return `require(${literal(specifier)})`;
    }
    const around = ts.findAncestor(call, ts.isFunctionLike);
    if (around && !this.bodies.has(around) && !isModifierFlagSet(around, ts.ModifierFlags.Async))
      this.todo.add(`Make the function that imports ${specifier} async, and await it.`);
    const isWhole = ts.isVariableDeclaration(call.parent) && call.arguments.length === 1;
    return isWhole ? `await import(${literal(specifier)})` : `(await import(${literal(specifier)}))`;
  }

  private stub(name: string, value: string): string {
    const { runner, isModule, source } = this.request;
    if (name === 'fetch')
      return runner === 'vitest' ? `vi.stubGlobal('fetch', ${value})` : `globalThis.fetch = ${value}`;
    const found = this.files.named(source, name);
    const specifier = literal(found.kind === 'project' ? this.specifier(found.name) : name);
    if (runner === 'vitest' || runner === 'jest') this.helpers.add('asModule');
    if (runner === 'vitest') return `vi.doMock(${specifier}, () => asModule(${value}))`;
    if (runner === 'jest') return `jest.doMock(${specifier}, () => asModule(${value}))`;
    if (!isModule && found.kind !== 'builtin')
      return `require.cache[require.resolve(${specifier})] = { loaded: true, exports: ${value} }`;
    this.todo.add(`Mock ${specifier} with the value given to void: ${runner} cannot replace this module by itself.`);
    return `void [${specifier}, ${value}]`;
  }
}

function preamble({ runner, isModule }: TestPlan, helpers: Translation['helpers'], mocks: boolean): string[] {
  const take = (names: string, from: string): string =>
    isModule ? `import ${names} from '${from}';` : `const ${names} = require('${from}');`;
  const resets = {
    vitest: 'afterEach(() => {\n  vi.resetModules();\n  vi.unstubAllGlobals();\n});',
    jest: 'afterEach(() => {\n  jest.resetModules();\n});',
  };
  const emptiesCache =
    mocks &&
    'afterEach(() => {\n  for (const file of Object.keys(require.cache)) if (!loadedBefore.has(file)) delete require.cache[file];\n});';
  const imports = [
    helpers.has('assert') && take('assert', 'node:assert'),
    helpers.has('require') && isModule && take('{ createRequire }', 'node:module'),
    helpers.has('sleep') &&
      take(isModule ? '{ setTimeout as sleep }' : '{ setTimeout: sleep }', 'node:timers/promises'),
    runner === 'vitest' && take('{ afterEach, test, vi }', runner),
    runner === 'node:test' && take(mocks ? '{ afterEach, test }' : '{ test }', runner),
  ];
  const asModule =
    runner === 'vitest'
      ? 'const asModule = (exports) => ({ default: exports, ...exports });'
      : "const asModule = (exports) => ('default' in exports ? { __esModule: true, ...exports } : exports);";
  const definitions = [
    helpers.has('require') && isModule && 'const require = createRequire(import.meta.url);',
    helpers.has('asModule') && asModule,
    mocks && 'const loadedBefore = new Set(Object.keys(require.cache));',
  ];
  const reset = runner === 'vitest' || runner === 'jest' ? resets[runner] : emptiesCache;
  return [imports.filter(Boolean).join('\n'), definitions.filter(Boolean).join('\n'), reset || ''];
}

/** A regression test with the script's two parts. Nothing is run. */
export function writeTest(request: TestRequest, files: ModuleFiles): WrittenTest {
  const translation = new Translation(request, files);
  const keyword = request.runner === 'mocha' ? 'it' : 'test';
  const tests = [
    ['works in ordinary use', 'control'],
    [request.title, 'trigger'],
  ].map(
    ([title = '', part = '']) =>
      `${keyword}(${literal(title)}, async () => {\n${indented(translation.body(part))}\n});`,
  );
  const todo = [...translation.todo].map((note) => note.replace(/\s+/g, ' '));
  const usesCache = !request.isModule && request.runner !== 'jest';
  const header = [
    /ts$/.test(request.file) ? '// @ts-nocheck -- The stubs are partial.' : '',
    ...todo.map((note) => `// TODO: ${note}`),
  ];
  const blocks = [header.filter(Boolean).join('\n'), ...preamble(request, translation.helpers, usesCache), ...tests];
  return { text: `${blocks.filter(Boolean).join('\n\n')}\n`, todo };
}
