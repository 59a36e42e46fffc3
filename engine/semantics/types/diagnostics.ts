import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { plural } from '../../base/plural';
import { dialectOf } from '../../project/dialect';
import { MAX_DIAGNOSTICS, type ContextIssue, type FileCheck } from './checker';

const MAX_MESSAGE_LENGTH = 600;

const UNRESOLVED_MODULE = new Set([2307, 2792, 2882]);
/** A package has no declarations, or those of Node, a test runner, JSX or tslib are absent. */
const MISSING_TYPES = new Set([2354, 2580, 2581, 2582, 2591, 2592, 2593, 2688, 2867, 2868, 2875, 7016, 7026]);
const UNKNOWN_NAME = new Set([2304, 2503, 2552]);
/** Globals of Node and of test runners that the compiler has no message of its own for. */
const PACKAGE_GLOBAL =
  /^Cannot find name(?:space)? '(?:NodeJS|__dirname|__filename|global|exports|(?:set|clear)Immediate|expect|jest|vi|cy|(?:before|after)(?:Each|All))'/;
const IMPLICIT_ANY = new Set([7005, 7006, 7008, 7010, 7019, 7022, 7023, 7024, 7031, 7034, 7053]);
const UNUSED_EXPECT_ERROR = 2578;
/** A config that lists no file, which matters little when the files are named. */
const NO_INPUTS = new Set([18002, 18003]);

function messageOf({ messageText }: ts.Diagnostic): string {
  const text = ts.flattenDiagnosticMessageText(messageText, '\n');
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
}

function placeOf({ file, start }: ts.Diagnostic): { line: number; column: number } | undefined {
  const place = start === undefined ? undefined : file?.getLineAndCharacterOfPosition(start);
  return place && { line: place.line + 1, column: place.character + 1 };
}

const asIssue = (diagnostic: ts.Diagnostic, file = diagnostic.file?.fileName): ContextIssue => ({
  file: file && path.normalize(file),
  line: placeOf(diagnostic)?.line,
  code: diagnostic.code,
  message: messageOf(diagnostic),
});

/** What is wrong with a program as a whole. */
export function programIssues(program: ts.Program, config?: string): ContextIssue[] {
  const all = [
    ...program.getConfigFileParsingDiagnostics(),
    ...program.getOptionsDiagnostics(),
    ...program.getGlobalDiagnostics(),
  ];
  return all
    .filter(({ code }) => !NO_INPUTS.has(code))
    .slice(0, MAX_DIAGNOSTICS)
    .map((one) => asIssue(one, one.file?.fileName ?? config));
}

function isAlias(specifier: string, { paths = {} }: ts.CompilerOptions): boolean {
  const matches = (pattern: string): boolean =>
    pattern.includes('*')
      ? pattern[0] !== '*' && specifier.startsWith(pattern.slice(0, pattern.indexOf('*')))
      : pattern === specifier;
  return specifier.startsWith('#') || Object.keys(paths).some(matches);
}

/** A wrong path to the project's own file is the code's fault. A package that is not installed is not. */
function isAboutContext(diagnostic: ts.Diagnostic, source: ts.SourceFile, options: ts.CompilerOptions): boolean {
  const { code, start = 0, length = 0 } = diagnostic;
  if (MISSING_TYPES.has(code)) return true;
  if (UNKNOWN_NAME.has(code)) return PACKAGE_GLOBAL.test(messageOf(diagnostic));
  if (!UNRESOLVED_MODULE.has(code)) return false;
  const specifier = source.text.slice(start + 1, start + length - 1).replace(/\?.*/, '');
  const isComponent = /\.(?:vue|svelte)$/.test(specifier);
  if (!specifier.startsWith('.')) return isComponent || !isAlias(specifier, options);
  // A component or a style sheet that is there, but that the compiler cannot read.
  const target = path.resolve(path.dirname(source.fileName), specifier);
  return (isComponent || !dialectOf(specifier)) && path.extname(specifier) !== '' && fs.existsSync(target);
}

/** `untyped` is JavaScript that never asked to be checked, and so cannot be expected to declare its types. */
export function diagnose(
  program: ts.Program,
  source: ts.SourceFile,
  untyped: boolean,
): Pick<FileCheck, 'diagnostics' | 'total' | 'contextIssues'> {
  const options = program.getCompilerOptions();
  const found = ts
    .sortAndDeduplicateDiagnostics([
      ...program.getSyntacticDiagnostics(source),
      ...program.getSemanticDiagnostics(source),
    ])
    .filter(({ category, code }) => category === ts.DiagnosticCategory.Error && !(untyped && IMPLICIT_ANY.has(code)));
  const context = new Set(found.filter((diagnostic) => isAboutContext(diagnostic, source, options)));
  const issues = new Map([...context].reverse().map((one) => [messageOf(one), asIssue(one)]));
  const contextIssues = [...issues.values()].sort((a, b) => (a.line ?? 0) - (b.line ?? 0)).slice(0, MAX_DIAGNOSTICS);

  // Each callback of a missing package has parameters of no type, and those would bury the real errors.
  const own = found.filter(
    (one) =>
      !context.has(one) && !(context.size > 0 && (IMPLICIT_ANY.has(one.code) || one.code === UNUSED_EXPECT_ERROR)),
  );
  const withheld = found.length - context.size - own.length;
  if (withheld > 0) {
    const message = `${plural(withheld, 'error')} about implicit any or an unused @ts-expect-error left out, as the missing types may be the cause.`;
    contextIssues.push({ file: path.normalize(source.fileName), message });
  }
  const diagnostics = own
    .slice(0, MAX_DIAGNOSTICS)
    .map((one) => ({ line: 1, column: 1, ...placeOf(one), code: one.code, message: messageOf(one) }));
  return { diagnostics, total: own.length, contextIssues };
}
