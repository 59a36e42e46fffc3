import path from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import ts from 'typescript';
import { ancestors } from '../../../base/paths';
import { readText } from '../../../base/read-text';
import { dialectOf } from '../../../project/dialect';
import { componentScripts } from '../../../syntax/component-scripts';
import { asFunctionBody, deferImports, instrument, namesIn } from './instrument';
import { SCRIPT } from './protocol';

export interface Compiled {
  /** The body of a CommonJS module. */
  code: string;
  isModule: boolean;
  /** It begins with "use strict". */
  isStrict: boolean;
  /** It has a top-level `await`. */
  awaits: boolean;
  /** Its top-level names. */
  declared: ReadonlySet<string>;
  /** The line of the source for a 1-based place in `code`. */
  sourceLine(line: number, column: number): number | undefined;
}

/** For text that runs as it is. */
export const verbatim = (code: string): Compiled => ({
  code: code.replace(/^#!/, '//'),
  isModule: false,
  isStrict: false,
  awaits: false,
  declared: new Set(),
  sourceLine: (line) => line,
});

function awaitsAtTop(node: ts.Node): boolean {
  if (ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier)) return true;
  return !ts.isFunctionLike(node) && (ts.forEachChild(node, awaitsAtTop) ?? false);
}

function declaredBy(statement: ts.Statement): string[] {
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.flatMap(({ name }) => namesIn(name)).map(({ text }) => text);
  const isNamed =
    ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement) || ts.isEnumDeclaration(statement);
  return isNamed && statement.name ? [statement.name.text] : [];
}

/** Turns source into JavaScript that the engine can run. It only reads: nothing is evaluated here. */
export class Compiler {
  private readonly results = new Map<string, Compiled>();
  private readonly configs = new Map<string, ts.CompilerOptions | undefined>();

  constructor(private readonly root: string) {}

  /** Throws for a syntax error, and names its line. */
  compile(file: string, text: string, line?: number): Compiled {
    const key = `${file}\0${line}\0${text}`;
    let result = this.results.get(key);
    if (!result) this.results.set(key, (result = this.transpile(file, text, line)));
    return result;
  }

  private transpile(file: string, whole: string, line?: number): Compiled {
    const dialect = dialectOf(file) ?? 'js';
    const isComponent = dialect === 'vue' || dialect === 'svelte';
    const { text, language } = isComponent ? componentScripts(whole) : { text: whole, language: dialect };
    if (language === 'dts') throw new Error(`${file} holds only type declarations`);
    const extension = language !== 'js' ? language : /@flow\b/.test(text) ? 'tsx' : 'jsx';
    let facts = { isModule: false, isStrict: false, awaits: false, declared: new Set<string>() };
    const survey = (tree: ts.SourceFile): ts.SourceFile => {
      const declared = new Set(tree.statements.flatMap(declaredBy));
      const isStrict = /^['"]use strict['"];?$/.test(tree.statements[0]?.getText(tree) ?? '');
      facts = { isModule: ts.isExternalModule(tree), isStrict, awaits: awaitsAtTop(tree), declared };
      return tree;
    };
    const { outputText, sourceMapText, diagnostics } = ts.transpileModule(text, {
      fileName: `file.${extension}`,
      reportDiagnostics: true,
      compilerOptions: {
        ...this.optionsFor(file, language !== 'js'),
        module: ts.ModuleKind.CommonJS,
        target: ts.ScriptTarget.ES2022,
        jsx: ts.JsxEmit.ReactJSX,
        sourceMap: true,
        removeComments: true,
      },
      transformers: {
        before: [() => survey, instrument(line)],
        after: file === SCRIPT ? [asFunctionBody] : [deferImports, asFunctionBody],
      },
    });
    const error = diagnostics?.find(({ file: tree }) => tree);
    if (error?.file) {
      const at = error.file.getLineAndCharacterOfPosition(error.start ?? 0).line + 1;
      throw new Error(
        `${file}:${at} has a syntax error: ${ts.flattenDiagnosticMessageText(error.messageText, ' ').replace(/\.$/, '')}`,
      );
    }
    let map: TraceMap | undefined;
    const sourceLine = (at: number, column: number): number | undefined => {
      map ??= new TraceMap(sourceMapText ?? '');
      const find = (bias: 1 | -1): number | null =>
        map ? originalPositionFor(map, { line: at, column: Math.max(0, column - 1), bias }).line : null;
      return find(1) ?? find(-1) ?? undefined;
    };
    return { ...verbatim(outputText), ...facts, sourceLine };
  }

  /** The options of the nearest tsconfig that change what the code does. */
  private optionsFor(file: string, typed: boolean): ts.CompilerOptions {
    const folders = ancestors(path.dirname(path.resolve(this.root, file)));
    const options = folders.map((folder) => this.configIn(folder)).find(Boolean);
    const { experimentalDecorators, jsxImportSource, target = ts.ScriptTarget.ES2021 } = options ?? {};
    const defines = options?.useDefineForClassFields ?? (!options || target >= ts.ScriptTarget.ES2022);
    return { experimentalDecorators, jsxImportSource, useDefineForClassFields: defines || !typed };
  }

  private configIn(folder: string): ts.CompilerOptions | undefined {
    if (this.configs.has(folder)) return this.configs.get(folder);
    const readFile = (file: string): string | undefined => readText(file).text;
    const host: ts.ParseConfigFileHost = {
      readFile,
      fileExists: (file) => readFile(file) !== undefined,
      readDirectory: () => [],
      useCaseSensitiveFileNames: true,
      getCurrentDirectory: () => folder,
      onUnRecoverableConfigFileDiagnostic: () => undefined,
    };
    const config = ['tsconfig.json', 'jsconfig.json'].map((name) => path.join(folder, name)).find(host.fileExists);
    const options = config === undefined ? undefined : ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options;
    this.configs.set(folder, options);
    return options;
  }
}
