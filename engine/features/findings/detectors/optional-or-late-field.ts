import ts from 'typescript';
import { flowOf } from '../../../semantics/flow/build-flow';
import { localFunction, thisHolder } from '../../../semantics/flow/callees';
import { conditionOver } from '../../../semantics/flow/correlation';
import { callsNamed, contains, isAsync, isCall, nullishName, within } from '../../../semantics/flow/expressions';
import type { Path } from '../../../semantics/flow/paths';
import { fateOf } from '../../../semantics/flow/presence';
import { isAsserted } from '../../../semantics/flow/results';
import { admitsMissing, dominates, type Body, type Step } from '../../../semantics/flow/steps';
import { functionName } from '../../../syntax/function-names';
import { enclosingFunction, isFunction } from '../../../syntax/nodes';
import { perSource, type Source } from '../../../syntax/parse';
import { crashReport } from '../crash-reports';
import { quote, SCORE, type Report } from '../report';

const TEARDOWN =
  /(?:^|\.)_?(?:on)?(?:stop|close|destroy|dispose|disconnect|shutdown|teardown|cleanup|unload|deactivate|end)\w*$/i;

const isConstructor = (node: ts.Node): boolean => ts.isConstructorDeclaration(node) || ts.isFunctionDeclaration(node);
const isTeardown = (fn: ts.Node): boolean => isFunction(fn) && TEARDOWN.test(functionName(fn)?.name ?? '');
const setsValue = ({ value }: Step): boolean => !value || !nullishName(value);

function declarationOf(field: Path, step: Step): ts.PropertyDeclaration | undefined {
  const owner = thisHolder(step.node)?.parent;
  const members: readonly ts.Node[] = owner && ts.isClassLike(owner) ? owner.members : [];
  return members.filter(ts.isPropertyDeclaration).find(({ name }) => (name as ts.Identifier).text === field.name);
}

/** Under a condition that is not a test of the field itself, as lazy creation has. */
function isConditional(write: Step, field: Path): boolean {
  for (let node = write.node; node !== write.body.node; node = node.parent) {
    const condition = conditionOver(node);
    if (condition) return !field.tests?.some((test) => contains(condition, test.node));
  }
  return false;
}

/** Some call of the method from its own class comes without a test or a write of the field before it. */
function callersOf(source: Source, field: Path, method: Body): 'none' | 'guarded' | 'unguarded' {
  const holder = ts.isPropertyDeclaration(method.node.parent) ? method.node.parent : method.node;
  const name = ((holder as ts.MethodDeclaration).name as ts.Identifier | undefined)?.text ?? '';
  const proofs = [...(field.tests ?? []), ...(field.writes?.filter(setsValue) ?? []), ...(field.uses ?? [])];
  const calls = ownCalls(source).get(field.root.children?.get(name)) ?? [];
  if (calls.length === 0) return 'none';
  return calls.every((call) =>
    proofs.some((proof) => proof.id < call.id && (proof.body === call.body || dominates(proof, call, true))),
  )
    ? 'guarded'
    : 'unguarded';
}

/** The calls of each method through `this`, by the method's path. */
const ownCalls = perSource((source) => {
  const calls = new Map<Path | undefined, Step[]>();
  for (const { steps } of flowOf(source).bodies.values()) {
    for (const step of steps) {
      if (step.kind !== 'call' || step.path?.kind !== 'this' || !isCall(step.node)) continue;
      const method = flowOf(source).paths.of(step.node.expression);
      if (method && !calls.get(method)?.push(step)) calls.set(method, [step]);
    }
  }
  return calls;
});

function* optionalUses(source: Source, field: Path, first: Step): Generator<Report> {
  const declaration = declarationOf(field, first);
  const setters = field.writes?.filter(setsValue) ?? [];
  const initial = declaration?.initializer;
  if (declaration?.exclamationToken || declaration?.modifiers?.some(ts.isDecorator)) return;
  const startsSet =
    (initial && !nullishName(initial)) ||
    setters.some((write) => isConstructor(write.body.node) && !isConditional(write, field));
  const cleared = field.writes?.find((write) => !setsValue(write) && !isConstructor(write.body.node));
  const guard = field.tests?.find((test) => admitsMissing(test) && !setters.some((write) => write.body === test.body));
  if (setters.length === 0 || (startsSet && !cleared)) return;
  const optional =
    !!declaration?.questionToken || !!initial || !!field.writes?.some((write) => isConstructor(write.body.node));
  const proved =
    optional &&
    !startsSet &&
    guard &&
    !guard.weak &&
    // Whatever is made on demand is tested before it is released.
    !isTeardown(guard.body.node) &&
    setters.every(
      (write) => isConditional(write, field) || field.uses?.some((use) => use.body === write.body && use.id < write.id),
    );
  let reports = 0;
  for (const body of new Set(field.uses?.map((use) => use.body))) {
    const [start] = body.steps;
    if (body.node === source.tree) continue;
    const isMethod =
      (thisHolder(body.node) === body.node.parent && ts.isPropertyDeclaration(body.node.parent)) ||
      !enclosingFunction(body.node) ||
      ts.isMethodDeclaration(body.node);
    if (!start || !isMethod || isConstructor(body.node) || field.tests?.some((test) => test.body === body)) continue;
    if (!(guard ?? cleared) && !isTeardown(body.node)) continue;
    const fate = fateOf(source, start, field);
    const callers = fate.crash && callersOf(source, field, body);
    if (!fate.crash || callers === 'guarded') continue;
    const firm = proved && reports === 0 && fate.crash.certain;
    if (!firm && (isAsserted(fate.crash.use.node) ? !guard : source.typed && !!declaration?.questionToken)) continue;
    const evidence: Report['evidence'] = [[(setters[0] as Step).node, 'it is set here']];
    if (guard) evidence.push([guard.node, 'this method tests it first']);
    if (cleared) evidence.push([cleared.node, 'it is cleared here']);
    const because = `${quote(fate.crash.use.node)} is ${startsSet ? 'cleared by another method' : 'not always set by the time this runs'}`;
    const report = crashReport(source, fate, { score: firm ? SCORE.firm : SCORE.weakLead, because, evidence });
    if (report) yield report;
    if (++reports >= MAX_REPORTS_A_FIELD) return;
  }
}

const MAX_REPORTS_A_FIELD = 4;

/** The first unchecked use of a field that only an async method sets, in a method or those that it calls. */
function lateUse(source: Source, method: ts.Node, owner: Path, depth: number): [Step, Step] | undefined {
  const { bodies } = flowOf(source);
  for (const step of bodies.get(method)?.steps ?? []) {
    const field = step.kind === 'use' && step.path?.parent === owner ? step.path : undefined;
    const late =
      field &&
      !field.tests &&
      !declarationOf(field, step)?.initializer &&
      field.writes?.every(({ body }) => isAsync(body.node) && body.node !== method);
    if (late && field.writes?.[0]) return [step, field.writes[0]];
    const callee =
      step.kind === 'call' && step.path === owner && depth < 2
        ? localFunction(source, (step.node as ts.CallExpression).expression)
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
    const reason = `This listener can fire before ${quote(use.node)} is set by a later async step, and it then throws a TypeError.`;
    yield {
      at: call,
      score: SCORE.lead,
      reason,
      evidence: [
        [use.node, 'it is used here'],
        [write.node, 'it is set here'],
      ],
    };
  }
}

/** A member that one function of the file creates is used by another before that one is called. */
function* usesBeforeSetUp(source: Source): Generator<Report> {
  const { paths, bodies } = flowOf(source);
  const spelled = (path: Path): string => (path.parent ? `${spelled(path.parent)}.${path.name}` : path.name);
  const members = paths.all.filter(
    (path) => path.kind === 'member' && (path.root.kind === 'this' || path.root.binding?.kind === 'parameter'),
  );
  const creates = ({ value }: Step): boolean =>
    !!value && (ts.isArrayLiteralExpression(value) || ts.isObjectLiteralExpression(value) || ts.isNewExpression(value));
  const creators = new Map(
    members.flatMap((path) =>
      path.writes?.length === 1 && path.writes.every(creates) && !path.tests
        ? [[spelled(path), path.writes[0] as Step]]
        : [],
    ),
  );
  for (const path of creators.size > 0 ? members : []) {
    const [use] = path.uses ?? [];
    const write = use && !path.tests ? creators.get(spelled(path)) : undefined;
    if (
      !use ||
      !write ||
      write.body === use.body ||
      (path.root.kind === 'this' && (write.path !== path || declarationOf(path, use)?.initializer))
    )
      continue;
    const calls = (step: Step): boolean =>
      step.kind === 'call' && localFunction(source, (step.node as ts.CallExpression).expression) === write.body.node;
    const call =
      (use.body.createdAt?.body ?? use.body).steps.find(calls) ?? bodies.get(use.body.node)?.steps.find(calls);
    if (!call || call.id < use.id) continue;
    const reason = `${quote(use.node)} is created by a call that comes later, so it may be undefined here and throw a TypeError.`;
    yield {
      at: use.node,
      score: SCORE.lead,
      reason,
      evidence: [
        [call.node, 'the later call'],
        [write.node, 'it is created here'],
      ],
    };
  }
}

/** A variable that one function fills and others share is a field of its module. */
function* sharedVariables(source: Source, path: Path): Generator<Report> {
  const [declared, ...assigned] =
    path.writes?.toSorted(
      (a, b) => Number(ts.isVariableDeclaration(b.node.parent)) - Number(ts.isVariableDeclaration(a.node.parent)),
    ) ?? [];
  const declaration = declared?.node.parent;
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
    assigned.some(({ body }) => body === declared.body)
  )
    return;
  const guard = path.tests?.find((test) => admitsMissing(test) && test.body !== setter.body);
  const cleared = assigned.find((write) => !setsValue(write));
  const knows = (body: Body): boolean =>
    [...(path.tests ?? []), ...assigned.filter(setsValue)].some(
      (step) => contains(step.body.node, body.node) && step.body !== declared.body,
    );
  const bodies = [...new Set(path.uses?.map((use) => use.body))].filter(
    (body) => body !== declared.body && !knows(body) && (guard ?? cleared ?? isTeardown(body.node)),
  );
  for (const body of bodies.length <= MAX_REPORTS_A_FIELD ? bodies : []) {
    const evidence: Report['evidence'] = [[setter.node, 'it is set here']];
    if (guard ?? cleared)
      evidence.push(
        guard ? [guard.node, 'this function tests it first'] : [(cleared as Step).node, 'it is cleared here'],
      );
    const because = `\`${path.name}\` is not always set by the time this runs`;
    const report = crashReport(source, fateOf(source, body.steps[0] as Step, path), {
      score: SCORE.weakLead,
      because,
      evidence,
    });
    if (report) yield report;
  }
}

export function* optionalOrLateField(source: Source): Generator<Report> {
  const fields = flowOf(source).paths.all.filter(
    (path) => path.parent?.kind === 'this' && path.kind === 'member' && path.uses && path.writes,
  );
  for (const field of fields) yield* optionalUses(source, field, field.uses?.[0] as Step);
  for (const path of flowOf(source).paths.all)
    if (path.uses && path.binding?.writes.length) yield* sharedVariables(source, path);
  yield* earlyListeners(source);
  yield* usesBeforeSetUp(source);
}
