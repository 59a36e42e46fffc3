import { isModifierFlagSet } from 'ts-api-utils';
import ts from 'typescript';
import { conditionOver } from '../../../semantics/flow/correlation';
import { contains, isAccess, isAsync, isCall, ownNodes, receiverOf } from '../../../semantics/flow/expressions';
import { apiOf, behaviourOf, calledApi } from '../../../semantics/symbols/api';
import { callTaking, enclosingFunction, isFunction, isWritten, withWrappers } from '../../../syntax/nodes';
import type { Source } from '../../../syntax/parse';
import { scopesOf, type Binding } from '../../../syntax/scopes';
import { hasSeveralScripts } from '../global-names';
import { defineDetector, SCORE, type Report } from '../detector';

const MAX_CALL_DEPTH = 3;

/** The name of a function that can be called before the variable is set. */
function nameOf(fn: ts.Node): ts.Node | undefined {
  if (ts.isFunctionDeclaration(fn)) return fn.name;
  return ts.isVariableDeclaration(fn.parent) ? fn.parent.name : undefined;
}

/** A method of an import that only looks like an array's may run its callback later, as those of effects do. */
function runsAtOnce(source: Source, fn: ts.Node): boolean {
  const call = callTaking(fn);
  if (!call) return isCall(withWrappers(fn).parent);
  const receiver = receiverOf(call);
  const isImported = !!receiver && scopesOf(source).bindingOf(receiver)?.kind === 'import';
  const api = isImported ? apiOf(source, call.expression) : calledApi(source, call);
  return api?.behaviour.callback?.runs === 'now';
}

/** The place in the variable's own scope, before `ready`, from which this use is run. */
function earlyTrigger(source: Source, binding: Binding, use: ts.Node, ready: number, depth = 0): ts.Node | undefined {
  let conditional = false;
  for (let node = use; node !== binding.scope && node.parent; node = node.parent) {
    if (
      ts.isPropertyDeclaration(node) ||
      ts.isExportSpecifier(node) ||
      (ts.isTypeElement(node) && !ts.isAccessor(node)) ||
      ts.isDecorator(node) ||
      (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node))
    )
      return undefined;
    if (ts.isLabeledStatement(node) && source.dialect === 'svelte') return undefined;
    if (isCall(node) && behaviourOf(source, node).defers) return undefined;
    conditional ||= conditionOver(node) !== undefined;
    if (!isFunction(node)) continue;
    if (isAsync(node) || node.asteriskToken) return undefined;
    if (runsAtOnce(source, node)) continue;
    const name = !conditional && depth < MAX_CALL_DEPTH ? nameOf(node) : undefined;
    if (!name || ownNodes(source, node, ts.SyntaxKind.ReturnStatement).some(({ end }) => end <= use.pos))
      return undefined;
    for (const call of scopesOf(source).bindingOf(name)?.references ?? []) {
      const invoked = isCall(call.parent) && call.parent.expression === call && !contains(node, call);
      const trigger = invoked ? earlyTrigger(source, binding, call, ready, depth + 1) : undefined;
      if (trigger) return trigger;
    }
    return undefined;
  }
  return use.pos < ready ? use : undefined;
}

/** A hoisted `var` is undefined and not an error, so only a call or a member of it fails. */
function breaksOnUndefined(binding: Binding, use: ts.Node, declaration: ts.Node): boolean {
  const { parent } = withWrappers(use);
  const needed = (isAccess(parent) || isCall(parent) || ts.isNewExpression(parent)) && parent.expression === use;
  const sameLoop = ts.findAncestor(declaration, (node) => ts.isIterationStatement(node, false) && contains(node, use));
  const tested = binding.references.some((other) => other.pos < use.pos);
  return (
    needed && !(parent as ts.CallExpression).questionDotToken && !sameLoop && !tested && binding.writes.length === 0
  );
}

export const useBeforeInitialisation = defineDetector({
  name: 'use-before-initialisation',
  tier: 'firm',
  pattern: 'undefined_name',
  typescriptCodes: [2448, 2449, 2450, 2454],
  summary: 'A variable or class is read before its declaration has run.',
  leavesAlone: "A function that runs later; Svelte's `$derived`",
  *check(source) {
    for (const binding of scopesOf(source).bindings) {
      const { kind, name, references, declarations } = binding;
      const [declared] = declarations;
      if (
        (kind !== 'const' && kind !== 'let' && kind !== 'class' && kind !== 'var') ||
        !declared ||
        declarations.length > 1
      )
        continue;
      const declaration = declared.parent;
      // A later element of a pattern may use an earlier one, and a class may name itself in its members.
      const ready = ts.isVariableDeclaration(declaration) ? declaration.end : declared.pos;
      const home = enclosingFunction(declared);
      if (!references.some((use) => use.pos < ready || (kind !== 'var' && !home))) continue;
      if (source.typed && isModifierFlagSet(declaration as ts.Declaration, ts.ModifierFlags.Ambient)) continue;
      // A component's blocks run in another order than they are written.
      if (source.dialect === 'vue' && !home && hasSeveralScripts(source)) continue;
      for (const use of references) {
        const trigger = earlyTrigger(source, binding, use, ready);
        if (!trigger || (kind === 'var' && (isWritten(use) || !breaksOnUndefined(binding, use, declaration)))) continue;
        const effect =
          kind === 'var'
            ? 'is still undefined, so this throws a TypeError'
            : 'is not initialised yet, so this throws a ReferenceError';
        const evidence: Report['evidence'] = [[declared, 'it is declared here']];
        if (trigger !== use) evidence.push([trigger, 'this call runs the use first']);
        yield { at: use, score: SCORE.certain, reason: `\`${name}\` ${effect}. Move its declaration up.`, evidence };
        break;
      }
    }
  },
});
