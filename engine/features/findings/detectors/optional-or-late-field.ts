import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-cfg';
import { localFunction } from '../../../semantics/flow/callees';
import { conditionOver } from '../../../semantics/flow/correlation';
import { callsNamed, contains, isAsync, isCall, nullishName, within } from '../../../semantics/flow/expressions';
import type { AccessPath } from '../../../semantics/flow/access-paths';
import { findSinks } from '../../../semantics/flow/nullness';
import { isAsserted } from '../../../semantics/flow/results';
import { admitsMissing, dominates, type Cfg, type CfgNode } from '../../../semantics/flow/cfg';
import { functionName } from '../../../syntax/function-names';
import { enclosingFunction, isFunction, thisHolder } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { defineDetector, POSSIBLY_NULL, quote, SCORE, type Report } from '../detector';

const TEARDOWN =
  /(?:^|\.)_?(?:on)?(?:stop|close|destroy|dispose|disconnect|shutdown|teardown|cleanup|unload|deactivate|end)\w*$/i;

const isConstructor = (node: ts.Node): boolean => ts.isConstructorDeclaration(node) || ts.isFunctionDeclaration(node);
const isTeardown = (fn: ts.Node): boolean => isFunction(fn) && TEARDOWN.test(functionName(fn)?.name ?? '');
const setsValue = ({ value }: CfgNode): boolean => !value || !nullishName(value);

function declarationOf(field: AccessPath, cfgNode: CfgNode): ts.PropertyDeclaration | undefined {
  const owner = thisHolder(cfgNode.ast)?.parent;
  const members: readonly ts.Node[] = owner && ts.isClassLike(owner) ? owner.members : [];
  return members.filter(ts.isPropertyDeclaration).find(({ name }) => (name as ts.Identifier).text === field.name);
}

/** Under a condition that is not a test of the field itself, as lazy creation has. */
function isConditional(write: CfgNode, field: AccessPath): boolean {
  for (let node = write.ast; node !== write.cfg.ast; node = node.parent) {
    const condition = conditionOver(node);
    if (condition) return !field.tests?.some((test) => contains(condition, test.ast));
  }
  return false;
}

/** Some call of the method from its own class comes without a test or a write of the field before it. */
function callersOf(source: Source, field: AccessPath, method: Cfg): 'none' | 'guarded' | 'unguarded' {
  const holder = ts.isPropertyDeclaration(method.ast.parent) ? method.ast.parent : method.ast;
  const name = ((holder as ts.MethodDeclaration).name as ts.Identifier | undefined)?.text ?? '';
  const proofs = [...(field.tests ?? []), ...(field.writes?.filter(setsValue) ?? []), ...(field.dereferences ?? [])];
  const calls = ownCalls(source).get(field.root.children?.get(name)) ?? [];
  if (calls.length === 0) return 'none';
  return calls.every((call) =>
    proofs.some((proof) => proof.id < call.id && (proof.cfg === call.cfg || dominates(proof, call, true))),
  )
    ? 'guarded'
    : 'unguarded';
}

/** The calls of each method through `this`, by the method's path. */
const ownCalls = perSource((source) => {
  const calls = new Map<AccessPath | undefined, CfgNode[]>();
  for (const { nodes: cfgNodes } of flowOf(source).cfgs.values()) {
    for (const cfgNode of cfgNodes) {
      if (cfgNode.kind !== 'call' || cfgNode.path?.kind !== 'this' || !isCall(cfgNode.ast)) continue;
      const method = flowOf(source).paths.of(cfgNode.ast.expression);
      if (method && !calls.get(method)?.push(cfgNode)) calls.set(method, [cfgNode]);
    }
  }
  return calls;
});

function* optionalUses(source: Source, field: AccessPath, first: CfgNode): Generator<Report> {
  const declaration = declarationOf(field, first);
  const setters = field.writes?.filter(setsValue) ?? [];
  const initial = declaration?.initializer;
  if (declaration?.exclamationToken || declaration?.modifiers?.some(ts.isDecorator)) return;
  const startsSet =
    (initial && !nullishName(initial)) ||
    setters.some((write) => isConstructor(write.cfg.ast) && !isConditional(write, field));
  const cleared = field.writes?.find((write) => !setsValue(write) && !isConstructor(write.cfg.ast));
  const guard = field.tests?.find((test) => admitsMissing(test) && !setters.some((write) => write.cfg === test.cfg));
  if (setters.length === 0 || (startsSet && !cleared)) return;
  const optional =
    !!declaration?.questionToken || !!initial || !!field.writes?.some((write) => isConstructor(write.cfg.ast));
  const proved =
    optional &&
    !startsSet &&
    guard &&
    !guard.weak &&
    // Whatever is made on demand is tested before it is released.
    !isTeardown(guard.cfg.ast) &&
    setters.every(
      (write) =>
        isConditional(write, field) || field.dereferences?.some((use) => use.cfg === write.cfg && use.id < write.id),
    );
  let reports = 0;
  for (const cfg of new Set(field.dereferences?.map((use) => use.cfg))) {
    const [start] = cfg.nodes;
    if (cfg.ast === source.tree) continue;
    const isMethod =
      (thisHolder(cfg.ast) === cfg.ast.parent && ts.isPropertyDeclaration(cfg.ast.parent)) ||
      !enclosingFunction(cfg.ast) ||
      ts.isMethodDeclaration(cfg.ast);
    if (!start || !isMethod || isConstructor(cfg.ast) || field.tests?.some((test) => test.cfg === cfg)) continue;
    if (!(guard ?? cleared) && !isTeardown(cfg.ast)) continue;
    const sinks = findSinks(source, start, field);
    const callers = sinks.dereference && callersOf(source, field, cfg);
    if (!sinks.dereference || callers === 'guarded') continue;
    const firm = proved && reports === 0 && sinks.dereference.certain;
    if (!firm && (isAsserted(sinks.dereference.at.ast) ? !guard : source.typed && !!declaration?.questionToken))
      continue;
    const evidence: Report['evidence'] = [[(setters[0] as CfgNode).ast, 'it is set here']];
    if (guard) evidence.push([guard.ast, 'this method tests it first']);
    if (cleared) evidence.push([cleared.ast, 'it is cleared here']);
    const because = `${quote(sinks.dereference.at.ast)} is ${startsSet ? 'cleared by another method' : 'not always set by the time this runs'}`;
    const report = crashReport(source, sinks, { score: firm ? SCORE.firm : SCORE.weakLead, because, evidence });
    if (report) yield report;
    if (++reports >= MAX_REPORTS_A_FIELD) return;
  }
}

const MAX_REPORTS_A_FIELD = 4;

/** The first unchecked use of a field that only an async method sets, in a method or those that it calls. */
function lateUse(source: Source, method: ts.Node, owner: AccessPath, depth: number): [CfgNode, CfgNode] | undefined {
  const { cfgs } = flowOf(source);
  for (const cfgNode of cfgs.get(method)?.nodes ?? []) {
    const field = cfgNode.kind === 'dereference' && cfgNode.path?.parent === owner ? cfgNode.path : undefined;
    const late =
      field &&
      !field.tests &&
      !declarationOf(field, cfgNode)?.initializer &&
      field.writes?.every(({ cfg }) => isAsync(cfg.ast) && cfg.ast !== method);
    if (late && field.writes?.[0]) return [cfgNode, field.writes[0]];
    const callee =
      cfgNode.kind === 'call' && cfgNode.path === owner && depth < 2
        ? localFunction(source, (cfgNode.ast as ts.CallExpression).expression)
        : undefined;
    const found = callee && lateUse(source, callee, owner, depth + 1);
    if (found) return found;
  }
  return undefined;
}

function* earlyListeners(source: Source): Generator<Report> {
  for (const call of callsNamed(source, 'on', 'addListener', 'addEventListener', 'subscribe')) {
    const constructor = enclosingFunction(call);
    if (!constructor || !ts.isConstructorDeclaration(constructor)) continue;
    const owner = flowOf(source).paths.ofThis(call);
    const inline = call.arguments.flatMap((argument) =>
      within<ts.PropertyAccessExpression>(source, argument, ts.SyntaxKind.PropertyAccessExpression),
    );
    const listeners = [...call.arguments, ...inline].flatMap((node) => localFunction(source, node) ?? []);
    const [use, write] = listeners.map((listener) => lateUse(source, listener, owner, 0)).find(Boolean) ?? [];
    if (!use || !write) continue;
    const reason = `This listener can fire before ${quote(use.ast)} is set by a later async step, and it then throws a TypeError.`;
    yield {
      at: call,
      score: SCORE.lead,
      reason,
      evidence: [
        [use.ast, 'it is used here'],
        [write.ast, 'it is set here'],
      ],
    };
  }
}

/** A member that one function of the file creates is used by another before that one is called. */
function* usesBeforeSetUp(source: Source): Generator<Report> {
  const { paths, cfgs } = flowOf(source);
  const spelled = (path: AccessPath): string => (path.parent ? `${spelled(path.parent)}.${path.name}` : path.name);
  const members = paths.all.filter(
    (path) => path.kind === 'member' && (path.root.kind === 'this' || path.root.binding?.kind === 'parameter'),
  );
  const creates = ({ value }: CfgNode): boolean =>
    !!value && (ts.isArrayLiteralExpression(value) || ts.isObjectLiteralExpression(value) || ts.isNewExpression(value));
  const creators = new Map(
    members.flatMap((path) =>
      path.writes?.length === 1 && path.writes.every(creates) && !path.tests
        ? [[spelled(path), path.writes[0] as CfgNode]]
        : [],
    ),
  );
  for (const path of creators.size > 0 ? members : []) {
    const [use] = path.dereferences ?? [];
    const write = use && !path.tests ? creators.get(spelled(path)) : undefined;
    if (
      !use ||
      !write ||
      write.cfg === use.cfg ||
      (path.root.kind === 'this' && (write.path !== path || declarationOf(path, use)?.initializer))
    )
      continue;
    const calls = (cfgNode: CfgNode): boolean =>
      cfgNode.kind === 'call' && localFunction(source, (cfgNode.ast as ts.CallExpression).expression) === write.cfg.ast;
    const call = (use.cfg.createdAt?.cfg ?? use.cfg).nodes.find(calls) ?? cfgs.get(use.cfg.ast)?.nodes.find(calls);
    if (!call || call.id < use.id) continue;
    const reason = `${quote(use.ast)} is created by a call that comes later, so it may be undefined here and throw a TypeError.`;
    yield {
      at: use.ast,
      score: SCORE.lead,
      reason,
      evidence: [
        [call.ast, 'the later call'],
        [write.ast, 'it is created here'],
      ],
    };
  }
}

/** A variable that one function fills and others share is a field of its module. */
function* sharedVariables(source: Source, path: AccessPath): Generator<Report> {
  const [declared, ...assigned] =
    path.writes?.toSorted(
      (a, b) => Number(ts.isVariableDeclaration(b.ast.parent)) - Number(ts.isVariableDeclaration(a.ast.parent)),
    ) ?? [];
  const declaration = declared?.ast.parent;
  if (
    !declared ||
    !declaration ||
    !ts.isVariableDeclaration(declaration) ||
    !ts.isVariableStatement(declaration.parent.parent)
  )
    return;
  const setter = assigned.find(setsValue);
  if (
    (declaration.initializer && !nullishName(declaration.initializer)) ||
    !setter ||
    assigned.some(({ cfg }) => cfg === declared.cfg)
  )
    return;
  const guard = path.tests?.find((test) => admitsMissing(test) && test.cfg !== setter.cfg);
  const cleared = assigned.find((write) => !setsValue(write));
  const knows = (cfg: Cfg): boolean =>
    [...(path.tests ?? []), ...assigned.filter(setsValue)].some(
      (cfgNode) => contains(cfgNode.cfg.ast, cfg.ast) && cfgNode.cfg !== declared.cfg,
    );
  const cfgs = [...new Set(path.dereferences?.map((use) => use.cfg))].filter(
    (cfg) => cfg !== declared.cfg && !knows(cfg) && (guard ?? cleared ?? isTeardown(cfg.ast)),
  );
  for (const cfg of cfgs.length <= MAX_REPORTS_A_FIELD ? cfgs : []) {
    const evidence: Report['evidence'] = [[setter.ast, 'it is set here']];
    if (guard ?? cleared)
      evidence.push(
        guard ? [guard.ast, 'this function tests it first'] : [(cleared as CfgNode).ast, 'it is cleared here'],
      );
    const because = `\`${path.name}\` is not always set by the time this runs`;
    const report = crashReport(source, findSinks(source, cfg.nodes[0] as CfgNode, path), {
      score: SCORE.weakLead,
      because,
      evidence,
    });
    if (report) yield report;
  }
}

export const optionalOrLateField = defineDetector({
  name: 'optional-or-late-field',
  tier: 'firm',
  pattern: 'null_reference',
  typescriptCodes: POSSIBLY_NULL,
  summary: 'A field that is optional, or set in a later step, is dereferenced where it may be unset.',
  details: 'The sign is that a sibling method guards it.',
  leavesAlone: 'Injected fields; helpers whose callers all guard',
  *check(source) {
    const fields = flowOf(source).paths.all.filter(
      (path) => path.parent?.kind === 'this' && path.kind === 'member' && path.dereferences && path.writes,
    );
    for (const field of fields) yield* optionalUses(source, field, field.dereferences?.[0] as CfgNode);
    for (const path of flowOf(source).paths.all)
      if (path.dereferences && path.binding?.writes.length) yield* sharedVariables(source, path);
    yield* earlyListeners(source);
    yield* usesBeforeSetUp(source);
  },
});
