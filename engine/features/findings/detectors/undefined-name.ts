import { isModifierFlagSet } from 'ts-api-utils';
import ts from 'typescript';
import { contains, isCaught } from '../../../semantics/flow/expressions';
import { enclosingFunction, isFunction, isWritten, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf, type Binding } from '../../../syntax/scopes';
import { isExcusedByComment } from '../directives';
import {
  globalMembers,
  globalNames,
  isAccidentalGlobal,
  isModule,
  isProvided,
  isStrict,
  mayBeInstalled,
  runsInNode,
} from '../global-names';
import { defineDetector, SCORE, type Report } from '../detector';

/** A script that uses a name more often than this would not work at all without it. */
const USES_OF_A_SLIP = 3;

/** The author knows that the name may be missing, or something that we cannot read declares it. */
function isExcused(source: Source, use: ts.Identifier): boolean {
  const { parent } = withWrappers(use);
  if (ts.isTypeOfExpression(parent) || ts.isDeleteExpression(parent)) return true;
  if (isExcusedByComment(source, use)) return true;
  return !!ts.findAncestor(use, (outer) => {
    // `import A = B.C` may name a type.
    if (ts.isImportEqualsDeclaration(outer)) return true;
    if (ts.isWithStatement(outer) || (ts.isTypeNode(outer) && !ts.isExpressionWithTypeArguments(outer))) return true;
    if (ts.isModuleDeclaration(outer) && isModifierFlagSet(outer, ts.ModifierFlags.Ambient)) return true;
    // Svelte declares what a reactive statement assigns.
    return source.dialect === 'svelte' && ts.isLabeledStatement(outer) && isWritten(use);
  });
}

function twinOf(bindings: readonly Binding[], use: ts.Identifier): [ts.Node, string] | undefined {
  const lower = use.text.toLowerCase();
  const namesakes = bindings.filter(({ name, kind }) => kind !== 'type' && name.toLowerCase() === lower);
  const visible = namesakes.find(({ name, scope }) => name !== use.text && contains(scope, use));
  if (visible?.declarations[0]) return [visible.declarations[0], `\`${visible.name}\` is spelled differently`];
  const distance = (node: ts.Node): number => Math.abs(node.pos - use.pos);
  const [nearest] = namesakes
    .flatMap(({ name, declarations }) => (name === use.text ? declarations : []))
    .sort((a, b) => distance(a) - distance(b));
  return nearest && [nearest, `this \`${use.text}\` belongs to another scope`];
}

/** As in `chart = new Chart()`: the variable is named after the global that makes it, so the two are no misspelling. */
function makesNamesake(use: ts.Identifier): boolean {
  const isNamesake = (node: ts.Node): boolean =>
    ts.isIdentifier(node) && node.text !== use.text && node.text.toLowerCase() === use.text.toLowerCase();
  return !!ts.findAncestor(use, (outer) => {
    if (ts.isVariableDeclaration(outer)) return isNamesake(outer.name);
    if (ts.isBinaryExpression(outer) && isWritten(outer.left) && isNamesake(outer.left)) return true;
    return isFunction(outer) && 'quit';
  });
}

/** In a module, assigning to a name that was never declared shares it with every other call and file. */
function* leakedGlobals(source: Source): Generator<Report> {
  for (const [name, [first]] of isModule(source) ? scopesOf(source).free : []) {
    if (!first || !isWritten(first) || isProvided(name, source) || isStrict(source, first) || !enclosingFunction(first))
      continue;
    if (isExcused(source, first)) continue;
    const reason = `\`${name}\` is never declared, so this makes a global that every other call shares, and throws in strict mode.`;
    yield { at: first, score: SCORE.strongLead, reason };
  }
}

export const undefinedName = defineDetector({
  name: 'undefined-name',
  tier: 'firm',
  pattern: 'undefined_name',
  typescriptCodes: [2304, 2552, 2570, 2580, 2581, 2582, 2591, 2592, 2593, 2662, 2663, 18004],
  summary: 'A name is used that no scope, runtime or project file declares.',
  details:
    "An assignment that makes a global by accident is a lead. So is a name that a page's script tag, an element's id or a package may provide.",
  leavesAlone: '`typeof` probes; declared globals; a name that three files read',
  *check(source) {
    const { free, bindings } = scopesOf(source);
    yield* leakedGlobals(source);
    const names = [...free.keys()].filter((name) => !isProvided(name, source) || isAccidentalGlobal(name));
    if (names.length === 0) return;
    const declared = new Set([...globalNames(source).created, ...globalMembers(source)]);
    const unknown = names.filter((name) => !declared.has(name));

    for (const name of unknown) {
      const uses = free.get(name) ?? [];
      if (!uses[0] || uses.some((use) => isExcused(source, use))) continue;
      const twin = uses.some(makesNamesake) ? undefined : twinOf(bindings, uses[0]);
      const shadowsWindow = isProvided(name, source);
      if (shadowsWindow && !twin && !runsInNode(source)) continue;
      // A plain script may get the name from another script tag, unless the file shows it to be a local of its own.
      const ownName = isModule(source) || source.typed || (twin !== undefined && uses.length <= USES_OF_A_SLIP);
      const proved = shadowsWindow
        ? runsInNode(source)
        : ownName && !free.has('eval') && !mayBeInstalled(source, name, unknown.length);
      const reason =
        shadowsWindow && !proved
          ? `\`${name}\` is not declared here, so this reads the global of that name, if there is one, and not the variable meant.`
          : `\`${name}\` is not declared in this scope or imported, so this throws a ReferenceError when it runs.`;
      // The first use that no `catch` hides stands for the name; the others are its evidence.
      const first = uses.find((use) => !isCaught(use)) ?? uses[0];
      const others = uses.filter((use) => use !== first).slice(0, 4);
      yield {
        at: first,
        score: proved ? (twin ? SCORE.certain : SCORE.firm) : SCORE.lead,
        reason,
        evidence: [...(twin ? [twin] : []), ...others.map((use): [ts.Node, string] => [use, 'also used here'])],
        when: [{ kind: 'no-global', name, inPage: isModule(source) ? undefined : true }],
      };
    }
  },
});
