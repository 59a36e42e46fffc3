import ts from 'typescript';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { admitsMissing, nodesBefore, type Cfg, type CfgNode } from '../../../semantics/flow/cfg';
import { isCaught, nullishName } from '../../../semantics/flow/expressions';
import { declaresEmpty } from '../../../semantics/flow/origins';
import { isAsserted, isGuarded, outermostCallback } from '../../../semantics/flow/results';
import { thisHolder } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { actionOn } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';

/** Where more functions than this use a field freely, the one test is the oddity. */
const MAX_UNCHECKED = 3;
const MAX_CALLERS = 16;

const isEmptying = (write: CfgNode): boolean => (write.value ? !!nullishName(write.value) : declaresEmpty(write));

/** Where the field or variable is left empty: its declaration, or a write of null. */
function emptyPlace(path: AccessPath, first: CfgNode): ts.Node | undefined {
  const emptying = path.writes?.find(isEmptying)?.ast;
  const owner = path.parent && thisHolder(first.ast)?.parent;
  if (emptying || !owner || !ts.isClassLike(owner)) return emptying;
  const field = owner.members
    .filter(ts.isPropertyDeclaration)
    .find(({ name }) => (name as ts.Identifier).text === path.name);
  if (field?.exclamationToken || field?.modifiers?.some(ts.isDecorator)) return undefined;
  if (field?.initializer) return nullishName(field.initializer) && field;
  return path.writes?.some(({ cfg }) => ts.isConstructorDeclaration(cfg.ast) && !field?.questionToken)
    ? undefined
    : (field ?? path.writes?.[0]?.ast);
}

/** The file calls the function itself, and each time after a test, a write or a use of the path. */
function areCallersGuarded(source: Source, path: AccessPath, { ast }: Cfg): boolean {
  const { paths } = flowOf(source);
  const name = (
    ts.isPropertyDeclaration(ast.parent) || ts.isVariableDeclaration(ast.parent)
      ? ast.parent
      : (ast as ts.NamedDeclaration)
  ).name;
  if (!name || !ts.isIdentifier(name)) return false;
  if (!path.parent) return paths.ofName(name).calls > 0;
  const method = path.root.children?.get(name.text);
  const calls = method?.calls
    ? path.root.methodCalls?.filter((call) => paths.of((call.ast as ts.CallExpression).expression) === method)
    : undefined;
  return !!calls?.slice(0, MAX_CALLERS).every((call) => isGuarded(source, path, call));
}

function reportsOn(source: Source, path: AccessPath, uses: readonly CfgNode[]): Report[] {
  const setters = path.writes?.filter((write) => !isEmptying(write)) ?? [];
  const setting = new Set(setters.map(({ cfg }) => cfg));
  // A test where it is set only makes it on demand.
  const guard = path.tests?.find((test) => admitsMissing(test) && !test.weak && !setting.has(test.cfg));
  const empty = guard && setters[0] && emptyPlace(path, setters[0]);
  if (!guard || !empty) return [];
  const seen = new Set<ts.Node>([source.tree, path.binding?.scope ?? source.tree]);
  const unchecked: CfgNode[] = [];
  for (const use of uses) {
    const region = outermostCallback(use.ast);
    if (seen.has(region) || !seen.add(region) || region !== use.cfg.ast || ts.isConstructorDeclaration(region))
      continue;
    if (isGuarded(source, path, use)) continue;
    if (unchecked.push(use) > MAX_UNCHECKED) return [];
  }
  return unchecked.flatMap((use): Report[] => {
    // An earlier call of another method may have set it, and the compiler has checked a use without `!`.
    const mayBeSet = nodesBefore(path.root.methodCalls, use, 1)[0]?.cfg === use.cfg && !!path.parent;
    if (
      mayBeSet ||
      isCaught(use.ast) ||
      (source.typed && !isAsserted(use.ast) && ts.isPropertyDeclaration(empty) && empty.questionToken)
    )
      return [];
    if (areCallersGuarded(source, path, use.cfg)) return [];
    const reason = `${quote(use.ast)} is not always set, as another function allows for. If it is not, ${actionOn(use.ast)} throws a TypeError.`;
    const evidence: Report['evidence'] = [
      [empty, 'it is empty here, or until here'],
      [guard.ast, 'this function tests it first'],
    ];
    return [{ at: use.ast, score: SCORE.lead, reason, evidence }];
  });
}

export const optionalOrLateField = defineDetector({
  name: 'optional-or-late-field',
  tier: 'lead',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary:
    'A field or a shared variable that is optional, or set in a later step, is dereferenced where it may be unset.',
  details: 'The sign is that a sibling function guards it.',
  leavesAlone: 'Injected fields; helpers whose callers all guard',
  *check(source) {
    for (const path of flowOf(source).paths.all) {
      const isField = path.kind === 'member' && path.parent?.kind === 'this';
      const isShared = path.kind === 'variable' && !path.writer;
      if (path.dereferences && path.writes && path.tests && (isField || isShared))
        yield* reportsOn(source, path, path.dereferences);
    }
  },
});
