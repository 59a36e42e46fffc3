import ts from 'typescript';
import { isAccess, isCall, isTested, isLogical } from '../../../semantics/flow/expressions';
import { moduleRequests } from '../../../syntax/imports/requests';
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

/** It is called or taken apart, which throws on undefined. */
function isNeeded(use: ts.Node): boolean {
  const node = withWrappers(use);
  const { parent } = node;
  return (isCall(parent) || isAccess(parent) || ts.isNewExpression(parent)) && parent.expression === node;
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
      isNeeded(access) ? SCORE.certain : SCORE.strongLead,
      called ? 'this call throws a TypeError' : 'this is undefined',
    );
  }
}

const isRequireIntoVariable = (node: ts.Node): boolean =>
  isCall(node) && ts.isVariableDeclaration(node.parent) && node.arguments.every(ts.isStringLiteral);

export const missingExport = defineDetector({
  name: 'missing-export',
  tier: 'firm',
  pattern: 'undefined_name',
  typescriptCodes: [1192, 2305, 2339, 2459, 2460, 2551, 2613, 2614, 2724],
  summary: 'An import or require takes a name that the module does not export.',
  leavesAlone: 'Modules whose exports cannot all be listed; a name that an importer adds',
  *check(source) {
    const { bindingOf, free } = scopesOf(source);
    const fails = 'the import fails, or is undefined';
    const throws = 'it is undefined here, and calling it throws a TypeError';
    for (const { node, kind, specifier, typeOnly, indirect, entries } of moduleRequests(source)) {
      if (specifier === undefined || typeOnly || indirect) continue;
      // A query makes a bundler give something other than the file's exports.
      if (
        ts.isImportDeclaration(node) &&
        (node.importClause?.phaseModifier || specifier.includes('?') || specifier.includes('!'))
      )
        continue;
      const via = kind === 'import' || kind === 're-export' ? 'import' : 'require';
      if (via === 'require' && !(free.has('require') && isRequireIntoVariable(node))) continue;
      for (const { name, at, local, typeOnly: erased } of entries) {
        const binding = local && bindingOf(local);
        const uses = binding?.references;
        if (name === undefined) yield* members(binding, specifier, via);
        else if (via === 'require') {
          if (uses?.length !== 0 && !uses?.some(isProbed))
            yield report(at, name, specifier, via, uses?.some(isNeeded) ? SCORE.certain : SCORE.strongLead, throws);
        }
        // TypeScript erases an import that is not used as a value.
        else if (local ? !source.typed || uses?.length : !erased)
          yield report(at, name, specifier, via, uses?.length === 0 ? SCORE.strongLead : SCORE.certain, fails);
      }
    }
  },
});
