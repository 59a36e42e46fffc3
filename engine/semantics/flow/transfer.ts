import type ts from 'typescript';
import { callTaking } from '../../syntax/nodes';
import type { Source } from '../../syntax/parse';
import { calledApi, type Invocation } from '../symbols/api';
import { endsBranch, isStatement, mayChange } from './calls';
import { mayReveal, readsOf } from './correlation';
import { Evaluator, isWorthKnowing } from './evaluate';
import { isCall, receiverOf } from './expressions';
import { factAbout, FALSY, isNullish, PRESENT, TRUTHY, UNDEFINED, ANY, withFact, without, type Facts } from './facts';
import { declaresEmpty } from './origins';
import { constantOf } from './predicates';
import { MAX_PASSED, type Carrier, type PassedCall } from './state';
import type { AccessPath, AccessPaths } from './access-paths';
import type { CfgNode } from './cfg';

const MAX_ARRIVALS = 8;
const MAX_DECIDED = 16;

/** The transfer functions: what one node makes of some facts, and of a missing value. */
export class Transfer {
  readonly evaluator: Evaluator;

  constructor(
    private readonly source: Source,
    private readonly paths: AccessPaths,
  ) {
    this.evaluator = new Evaluator(source, paths);
  }

  facts(node: CfgNode, facts: Facts): Facts {
    const { path, predicate } = node;
    switch (node.kind) {
      case 'test':
        return predicate ? this.evaluator.assume(predicate, node.holds, facts, node) : facts;
      case 'write':
        return path ? this.write(node, path, facts) : facts;
      case 'dereference':
        // A value that is sure to be missing stays so, or a loop would make it look as if an earlier round had set it.
        if (!path || isNullish(factAbout(facts, path)?.kinds ?? ANY)) return facts;
        return this.evaluator.narrow(facts, path, PRESENT, node);
      case 'call':
      case 'await':
        return without(facts, (each) => mayChange(this.source, this.paths, node, each));
      default:
        return facts;
    }
  }

  /** Undefined where the value is no longer missing, or no longer matters. `known` holds on all routes to the node. */
  carrier(node: CfgNode, carrier: Carrier, known: Facts): Carrier | undefined {
    let { decided, passed } = carrier;
    if (node.id > carrier.lastUse) return undefined;
    if ((node.kind === 'dereference' || node.kind === 'return') && node.path === carrier.path)
      return void this.arrive(node, carrier, known);
    if (node.kind === 'call') passed = this.pass(node, carrier, known);
    else if (node.predicate && node.control) {
      const outcomes = this.evaluator.outcomesOf(node.predicate, carrier.facts);
      if (!(outcomes & (node.holds ? TRUTHY : FALSY))) return undefined;
      if (outcomes !== PRESENT || node.path === carrier.path)
        decided = [...decided.slice(-MAX_DECIDED), node.control.test];
      else if (this.reveals(node.ast, carrier) || this.comparesWith(node, carrier)) return undefined;
    }
    const facts = this.facts(node, carrier.facts);
    if (node.kind === 'write' && node.path && carrier.path.dependsOn(node.path)) return undefined;
    if (facts[0]?.path !== carrier.path || facts[0].key !== undefined) return undefined;
    return facts === carrier.facts && decided === carrier.decided && passed === carrier.passed
      ? carrier
      : { ...carrier, facts, decided, passed };
  }

  /** Whether the value goes on into a function that runs at once. A list made from the value is empty without it. */
  enters(closure: CfgNode, carrier: Carrier): boolean {
    const call = callTaking(closure.ast);
    const receiver = call && receiverOf(call);
    return !receiver || !this.reveals(receiver, carrier);
  }

  private reveals(node: ts.Node, { path, origin }: Carrier): boolean {
    const { source } = this;
    if (mayReveal(source, node, path) || (origin.path !== path && mayReveal(source, node, origin.path))) return true;
    // A copy is guarded by a test of what it was copied from.
    const copied = path.writes?.length === 1 ? path.writes[0]?.value : undefined;
    const original = copied && this.paths.of(copied);
    return !!original && mayReveal(source, node, original);
  }

  /** The operand of a `case` is not part of the test's own expression. */
  private comparesWith({ predicate }: CfgNode, { path }: Carrier): boolean {
    return !!predicate?.other?.isWithin(path);
  }

  private write(node: CfgNode, path: AccessPath, facts: Facts): Facts {
    const { value } = node;
    const rest = without(facts, (each) => each.dependsOn(path));
    const kinds = value ? this.evaluator.kindsOf(value, facts) : declaresEmpty(node) ? UNDEFINED : ANY;
    if (!isWorthKnowing(path, kinds, node)) return rest;
    const written = withFact(rest, { path, key: undefined, kinds, other: undefined, by: node });
    const key = value && constantOf(value)?.key;
    return key === undefined ? written : withFact(written, { path, key, kinds: TRUTHY, other: undefined, by: node });
  }

  private pass(node: CfgNode, carrier: Carrier, known: Facts): readonly PassedCall[] {
    const call = node.ast as Invocation;
    if (!isCall(call)) return carrier.passed;
    const index = call.arguments.findIndex((argument) => !isCall(argument) && this.paths.of(argument) === carrier.path);
    if (index >= 0) this.arrive(node, carrier, known, index);
    if (carrier.passed.length >= MAX_PASSED || calledApi(this.source, call)?.described) return carrier.passed;
    const [first] = call.arguments;
    const checked =
      index >= 0 ? index : first && isStatement(call) && readsOf(this.source, first).all.has(carrier.path) ? 0 : -1;
    const passed = checked >= 0 ? [...carrier.passed, { call: node, index: checked }] : carrier.passed;
    return endsBranch(call) ? [...passed, { call: node }] : passed;
  }

  private arrive(at: CfgNode, carrier: Carrier, known: Facts, index?: number): void {
    const { arrivals, node } = carrier.origin;
    // Calls must not use up the room for the first dereference.
    const room = at.kind === 'call' ? MAX_ARRIVALS / 2 : MAX_ARRIVALS;
    if (at.id > node.id && arrivals.length < room)
      arrivals.push({ at, carrier, index, always: isNullish(factAbout(known, carrier.path)?.kinds ?? ANY) });
  }
}
