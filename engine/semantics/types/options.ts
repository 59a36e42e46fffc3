import path from 'node:path';
import ts from 'typescript';
import { ancestors } from '../../base/paths';
import { readFile } from './host';

/** Every file asked about is really checked, and nothing is emitted. */
const ALWAYS: ts.CompilerOptions = {
  noEmit: true,
  noCheck: false,
  skipLibCheck: false,
  emitDeclarationOnly: undefined,
  ignoreDeprecations: '6.0',
};

const PARAMETER_DECORATOR = /[(,]\s*@[A-Z]\w*\(/;

/** The major version of TypeScript that the project has installed or asks for. Only manifests are read. */
export function ownMajor(folder: string): number | undefined {
  for (const above of ancestors(folder)) {
    const installed = /"version":\s*"(\d+)/.exec(
      readFile(path.join(above, 'node_modules/typescript/package.json')) ?? '',
    );
    const major = installed ?? /"typescript":\s*"[~^]?(\d+)/.exec(readFile(path.join(above, 'package.json')) ?? '');
    if (major) return Number(major[1]);
  }
  return undefined;
}

/** Before version 6, `module` followed a `target` that defaulted to ES5, and resolution and interop followed `module`. */
function earlierModuleDefaults({ target = ts.ScriptTarget.ES5, ...given }: ts.CompilerOptions): ts.CompilerOptions {
  const { module = target >= ts.ScriptTarget.ES2015 ? ts.ModuleKind.ES2015 : ts.ModuleKind.CommonJS } = given;
  if (module >= ts.ModuleKind.Node16) return {};
  const { esModuleInterop = false } = given;
  return {
    module,
    ...(module === ts.ModuleKind.CommonJS && { moduleResolution: ts.ModuleResolutionKind.Node10 }),
    esModuleInterop,
    allowSyntheticDefaultImports:
      esModuleInterop || module === ts.ModuleKind.System || given.moduleResolution === ts.ModuleResolutionKind.Bundler,
  };
}

/** Version 6 changed several defaults. A project that was written for an earlier one keeps those it relies on. */
export function projectOptions(given: ts.CompilerOptions, folder: string): ts.CompilerOptions {
  const major = ownMajor(folder);
  const earlier = major !== undefined && major < 6;
  const rootDir = given.composite ? undefined : path.parse(folder).root.replace('\\', '/');
  const defaults = earlier
    ? { types: ['*'], strict: false, noUncheckedSideEffectImports: false, ...earlierModuleDefaults(given) }
    : major
      ? {}
      : { types: ['*'] };
  // The parsed config stands under a hidden key, and gives a bad option its line.
  return Object.defineProperty({ ...defaults, rootDir, ...given, ...ALWAYS }, 'configFile', {
    value: given.configFile,
  });
}

/** For files that no config includes: lenient about how modules are found, strict about types. */
export function inferredOptions(files: readonly string[]): ts.CompilerOptions {
  return {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    moduleDetection: ts.ModuleDetectionKind.Force,
    jsx: ts.JsxEmit.Preserve,
    strict: true,
    allowJs: true,
    allowImportingTsExtensions: true,
    noUncheckedSideEffectImports: false,
    experimentalDecorators: files.some((file) => PARAMETER_DECORATOR.test(readFile(file) ?? '')),
    types: ['*'],
    ...ALWAYS,
  };
}
