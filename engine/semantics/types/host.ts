import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { bundledFile } from '../../base/build';
import { decodeText } from '../../base/decode';
import { isTooRecent, stampAt } from '../../base/stamp';

/** Above the limit for source, because the declarations of some packages are larger. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;

/** The compiler spells every path with `/`. */
export const compilerPath = (file: string): string => file.replaceAll(path.sep, '/');

export const canonical = (file: string): string =>
  ts.sys.useCaseSensitiveFileNames ? compilerPath(file) : compilerPath(file).toLowerCase();

/** A named pipe would block the thread beyond the reach of its watchdog, so only regular files are read. */
export function readFile(file: string): string | undefined {
  try {
    const stats = fs.statSync(file);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? decodeText(fs.readFileSync(file)) : undefined;
  } catch {
    return undefined;
  }
}

/** Parsed files, kept from one request to the next for as long as they are unchanged and still used. */
export class SourceCache {
  private current = new Map<string, { stamp: string; source: ts.SourceFile }>();
  private previous = this.current;

  nextRequest(): void {
    this.previous = this.current;
    this.current = new Map();
  }

  /** `settings` stands for the options, as they decide how a file is parsed and bound. */
  get(file: string, how: ts.ScriptTarget | ts.CreateSourceFileOptions, settings: string): ts.SourceFile | undefined {
    const key = `${file}\0${typeof how === 'object' ? how.impliedNodeFormat : ''}\0${settings}`;
    const stamp = stampAt(file);
    const known = this.current.get(key) ?? this.previous.get(key);
    const text = known?.stamp === stamp ? known.source.text : readFile(file);
    if (text === undefined) return undefined;
    const source = known?.source.text === text ? known.source : ts.createSourceFile(file, text, how);
    this.current.set(key, { stamp: isTooRecent(stamp) ? '' : stamp, source });
    return source;
  }
}

/** Only the options that change a tree or its symbols, so that projects share the libraries. */
function parseSettings(options: ts.CompilerOptions): string {
  const { target, module, moduleResolution, moduleDetection, jsx, strict, alwaysStrict } = options;
  const { allowUnreachableCode, allowUnusedLabels, noFallthroughCasesInSwitch } = options;
  return [
    target,
    module,
    moduleResolution,
    moduleDetection,
    jsx,
    strict,
    alwaysStrict,
    allowUnreachableCode,
    allowUnusedLabels,
    noFallthroughCasesInSwitch,
  ].join();
}

/** A host that can read and nothing else. Its libraries are the bundled ones. */
export function createHost(
  folder: string,
  options: ts.CompilerOptions,
  sources: SourceCache,
  parseConfig: (file: string) => ts.ParsedCommandLine | undefined,
): ts.CompilerHost & { useSourceOfProjectReferenceRedirect(): boolean } {
  const libraries = compilerPath(bundledFile('typescript'));
  const settings = parseSettings(options);
  return {
    getSourceFile: (file, how) => sources.get(file, how, settings),
    getDefaultLibLocation: () => libraries,
    getDefaultLibFileName: () => `${libraries}/${ts.getDefaultLibFileName(options)}`,
    getCurrentDirectory: () => compilerPath(folder),
    getCanonicalFileName: canonical,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getNewLine: () => '\n',
    readFile,
    fileExists: ts.sys.fileExists,
    directoryExists: ts.sys.directoryExists,
    getDirectories: ts.sys.getDirectories,
    realpath: ts.sys.realpath,
    getParsedCommandLine: parseConfig,
    writeFile: () => {},
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
    // As in an editor: a referenced project is read from its source, so it need not have been built.
    useSourceOfProjectReferenceRedirect: () => true,
  };
}
