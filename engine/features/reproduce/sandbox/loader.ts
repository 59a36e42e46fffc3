import fs from 'node:fs';
import { JSException, type JSValueHandle, type QuickJS } from 'quickjs-wasi';
import { bundledFile } from '../../../base/build';
import LIBRARIES from '../guest/libraries.json';
import { verbatim, type Compiled, type Compiler } from './compile';
import type { Ledger } from './ledger';
import type { Found, ModuleFiles } from './module-files';
import { SCRIPT, type Frame, type Run } from './protocol';

const MAX_MODULES = 5000;
const REACT = /^react(?:-dom)?(?:\/|$)/;

export const bundledText = (name: string): string => fs.readFileSync(bundledFile(`sandbox/${name}.js`), 'utf8');

/** The host's half of the module system of one engine. The guest names modules by ids, `kind:name`, that are made here. */
export class Loader {
  private readonly offered = new Map<string, Found>();
  private readonly stubs = new Map<string, string>();
  private readonly compiled = new Map<string, Compiled>();

  constructor(
    private readonly vm: QuickJS,
    private readonly files: ModuleFiles,
    private readonly compiler: Compiler,
    private readonly run: Run,
    private readonly ledger: Ledger,
  ) {}

  /** What `require(specifier)` gives in the module `from`. */
  resolve(from: string, specifier: string): string {
    const importer = this.offered.get(from);
    const inPackage = importer?.kind === 'package';
    const found = inPackage
      ? this.files.fromPackage(importer.name, specifier)
      : importer
        ? this.files.fromProject(importer.name, specifier)
        : this.files.named(this.run.file, specifier);
    const id = this.offer(found, specifier);
    if (found.kind !== 'absent' || id.startsWith('stub:')) return id;
    if (found.name.endsWith('.node'))
      this.ledger.block(`${found.name} is a native addon, which the sandbox cannot load.`);
    // A package may try for an optional one, and expects to be told that it is missing.
    if (inPackage) throw new Error(`Cannot find module '${specifier}'`);
    if (!REACT.test(specifier) || !(specifier in LIBRARIES)) return id;
    this.ledger.stub('react', 'It is not installed, so the copy that comes with Faultline ran.');
    return `library:${specifier}`;
  }

  /** What `load(file)` gives. */
  locate(file: string): string {
    const found = this.files.fromRoot(file);
    if (found.kind === 'project') return this.offer(found, file);
    const why = found.kind === 'absent' ? found.why : 'It is a package.';
    this.ledger.block(`The script loads ${file}, which is not a module of the project. ${why}`);
    throw new Error(`Cannot load ${file}`);
  }

  /** Gives the id under which the guest keeps the value. */
  stub(name: string, why: string): string {
    const found = this.files.named(this.run.file, name);
    if (found.kind === 'project' && found.name === this.run.file)
      this.ledger.block(`The script stubs ${found.name}, the file under review.`);
    const key = found.kind === 'package' ? name : found.name;
    this.stubs.set(key, why);
    return `stub:${key}`;
  }

  whyAbsent(name: string): string | undefined {
    const found = this.offered.get(`absent:${name}`);
    if (found?.kind === 'absent') return found.why;
    return this.stubs.has(name) ? 'Its stub lacks a member.' : undefined;
  }

  /** False only if the module's text rules it out, which saves evaluating all that a barrel file re-exports. */
  mayExport(id: string, name: string): boolean {
    const found = this.offered.get(id);
    if (found?.kind !== 'project' && found?.kind !== 'package') return true;
    const text = this.textOf(found.name);
    return text.includes(name) || /\bexport\s*\*|\bmodule\.exports\b|exportStar/.test(text);
  }

  declares(id: string, name: string): boolean {
    return this.compiled.get(this.offered.get(id)?.name ?? '')?.declared.has(name) ?? false;
  }

  /** The function that evaluates a module. Only the file under review is given `hit`, in a closure that nothing else sees. */
  wrap(id: string, hit: JSValueHandle): { wrapper: JSValueHandle; name: string } {
    const { kind, name } = id === SCRIPT ? { kind: 'project', name: SCRIPT } : (this.offered.get(id) ?? { name: id });
    if (kind !== 'project' && kind !== 'package') throw new Error(`${id} is not a module`);
    if (name.endsWith('.node')) throw new Error(`${name} is a native addon, which the sandbox cannot load`);
    if (this.compiled.size >= MAX_MODULES) this.ledger.block(`It passed the limit of ${MAX_MODULES} modules.`);
    const text = name === SCRIPT ? this.run.script : this.textOf(name);
    const isReviewed = name === this.run.file;
    const evaluate = (compiled: Compiled): { wrapper: JSValueHandle; name: string } => {
      const { code, isModule, isStrict, awaits, declared } = compiled;
      const peek = declared.size > 0 ? '__hooks.peek = (__name) => eval(__name);' : '';
      const scoped = kind === 'project' || isModule ? 'with (__scope)' : '';
      const parameters = '__hooks, exports, require, module, __filename, __dirname';
      const start = `${awaits ? 'async ' : ''}function () { ${isModule || isStrict ? "'use strict'; " : ''}${peek}`;
      // The header is one line, which `frames` takes off again.
      const source = `(__hit) => (__scope) => { ${scoped} return (${parameters}) => ${start}\n${code}\n} }`;
      const factory = this.vm.evalCode(source, name);
      this.compiled.set(name, compiled);
      return { wrapper: this.vm.callFunction(factory, this.vm.undefined, isReviewed ? hit : this.vm.undefined), name };
    };
    if (name.endsWith('.json')) return evaluate(verbatim(`module.exports = JSON.parse(${JSON.stringify(text)});`));
    if (kind === 'package' && !name.endsWith('.mjs')) {
      try {
        return evaluate(verbatim(text));
      } catch (error) {
        // As in Node, what does not parse as CommonJS is taken for an ES module.
        if (!(error instanceof JSException) || error.name !== 'SyntaxError') throw error;
      }
    }
    return evaluate(this.compiler.compile(name, text, isReviewed ? this.run.line : undefined));
  }

  awaits(name: string): boolean {
    return this.compiled.get(name)?.awaits ?? false;
  }

  library(name: string): JSValueHandle {
    if (!Object.hasOwn(LIBRARIES, name)) throw new Error(`Cannot find module '${name}'`);
    return this.vm.evalCode(`(function (module, exports, require) {${bundledText(name)}\n})`, `node:${name}`);
  }

  /** The frames of a stack trace that lie in the project or the script, at the lines of their source. */
  frames(stack: string): Frame[] {
    return [...stack.matchAll(/^\s*at (?:[^(\n]* \()?(.+):(\d+):(\d+)\)?$/gm)].flatMap(([, file = '', at, column]) => {
      const isOwn = (file === SCRIPT || this.offered.has(`project:${file}`)) && Number(at) > 1;
      const line = isOwn ? this.compiled.get(file)?.sourceLine(Number(at) - 1, Number(column)) : undefined;
      return line === undefined ? [] : [{ file, line }];
    });
  }

  private offer(found: Found, specifier: string): string {
    const keys =
      found.kind === 'project' ? [found.name] : [found.name, specifier.replace(/\.[cm]?[jt]sx?$/, ''), specifier];
    const key = keys.find((each) => this.stubs.has(each));
    if (key !== undefined && found.name !== this.run.file) {
      this.ledger.stub(key, this.stubs.get(key) ?? '');
      return `stub:${key}`;
    }
    const id = `${found.kind}:${found.name}`;
    this.offered.set(id, found);
    return id;
  }

  private textOf(name: string): string {
    const { text, problem } = this.run.texts.has(name) ? { text: this.run.texts.get(name) } : this.files.read(name);
    if (text === undefined) throw new Error(`${name} ${problem}`);
    return text;
  }
}
