import ts from 'typescript';
import { callsNamed, isCall, isTested, isLogical, receiverOf } from '../../../semantics/flow/expressions';
import { isWritten, withWrappers } from '../../../syntax/nodes';
import { scopesOf, type Binding } from '../../../syntax/scopes';
import { defineDetector, SCORE, type Report } from '../detector';

/** The code copes with the name being undefined. */
function isProbed(use: ts.Node): boolean {
  const { parent } = withWrappers(use);
  return (
    isTested(use) ||
    isLogical(parent) ||
    ts.isTypeOfExpression(parent) ||
    !!(parent as ts.CallExpression).questionDotToken
  );
}

function report(
  at: ts.Node,
  name: string,
  specifier: string,
  via: 'import' | 'require',
  score: number,
  effect: string,
): Report {
  const what = name === 'default' ? 'has no default export' : `does not export \`${name}\``;
  return {
    at,
    score,
    reason: `"${specifier}" ${what}, so ${effect}.`,
    when: [{ kind: 'not-exported', specifier, name, via }],
  };
}

/** `module.name`, where `module` stands for all the exports. */
function* members(binding: Binding | undefined, specifier: string, via: 'import' | 'require'): Generator<Report> {
  if (!binding || binding.writes.length > 0) return;
  const accesses = binding.references.map(({ parent }) => parent).filter(ts.isPropertyAccessExpression);
  const done = new Set(accesses.filter((access) => isWritten(access) || isProbed(access)).map(({ name }) => name.text));
  for (const access of accesses) {
    const { text } = access.name;
    if (done.has(text) || text in Function.prototype || text === 'prototype') continue;
    done.add(text);
    const called = isCall(access.parent) && access.parent.expression === access;
    yield report(
      access.name,
      text,
      specifier,
      via,
      called ? SCORE.certain : SCORE.firm,
      called ? 'this call throws a TypeError' : 'this is undefined',
    );
  }
}

export const missingExport = defineDetector({
  name: 'missing-export',
  tier: 'firm',
  pattern: 'undefined_name',
  typescriptCodes: [1192, 2305, 2339, 2459, 2460, 2551, 2613, 2614, 2724],
  summary: 'An import or require takes a name that the module does not export.',
  leavesAlone: 'Modules whose exports cannot all be listed',
  *check(source) {
    const { bindingOf, free } = scopesOf(source);
    const fails = 'the import fails, or is undefined';
    for (const { importClause, moduleSpecifier } of source.all<ts.ImportDeclaration>(ts.SyntaxKind.ImportDeclaration)) {
      if (!importClause || importClause.phaseModifier || !ts.isStringLiteral(moduleSpecifier)) continue;
      const specifier = moduleSpecifier.text;
      // A query makes a bundler give something other than the file's exports.
      if (/[?!]/.test(specifier)) continue;
      const { name, namedBindings } = importClause;
      // TypeScript erases an import that is not used as a value.
      const runs = (local: ts.Node): boolean => !source.typed || !!bindingOf(local)?.references.length;
      if (name && runs(name)) yield report(name, 'default', specifier, 'import', SCORE.certain, fails);
      if (namedBindings && ts.isNamespaceImport(namedBindings))
        yield* members(bindingOf(namedBindings.name), specifier, 'import');
      else
        for (const element of namedBindings?.elements ?? []) {
          const imported = element.propertyName ?? element.name;
          if (runs(element.name)) yield report(imported, imported.text, specifier, 'import', SCORE.certain, fails);
        }
    }
    for (const { exportClause, moduleSpecifier, isTypeOnly } of source.all<ts.ExportDeclaration>(
      ts.SyntaxKind.ExportDeclaration,
    )) {
      if (
        isTypeOnly ||
        !moduleSpecifier ||
        !ts.isStringLiteral(moduleSpecifier) ||
        !exportClause ||
        !ts.isNamedExports(exportClause)
      )
        continue;
      for (const { propertyName, name, isTypeOnly: erased } of exportClause.elements)
        if (!erased)
          yield report(
            propertyName ?? name,
            (propertyName ?? name).text,
            moduleSpecifier.text,
            'import',
            SCORE.certain,
            fails,
          );
    }
    for (const call of free.has('require') ? callsNamed(source, 'require') : []) {
      const [argument] = call.arguments;
      const { parent } = call;
      if (!argument || !ts.isStringLiteral(argument) || receiverOf(call) || !ts.isVariableDeclaration(parent)) continue;
      if (ts.isIdentifier(parent.name)) yield* members(bindingOf(parent.name), argument.text, 'require');
      if (!ts.isObjectBindingPattern(parent.name)) continue;
      for (const { propertyName, name, initializer, dotDotDotToken } of parent.name.elements) {
        const key = propertyName ?? name;
        const uses = bindingOf(name)?.references;
        if (!ts.isIdentifier(key) || initializer || dotDotDotToken || uses?.length === 0 || uses?.some(isProbed))
          continue;
        yield report(
          key,
          key.text,
          argument.text,
          'require',
          SCORE.certain,
          'it is undefined here, and calling it throws a TypeError',
        );
      }
    }
  },
});
