import { isDeepStrictEqual } from 'node:util';
import type { CalleeRef, CallSite, FunctionSummary, ParameterUse } from '../../../semantics/effects/summary';
import { Module } from '../../../semantics/symbols/calls/module';
import { MODULE_SLOT, UNKNOWN, type Members, type Term, type TermId } from '../../../semantics/symbols/extract/facts';
import { termAt } from '../../../semantics/symbols/lookup';
import type { IndexedFile } from '../../../store/indexed-file';

/** Numbers things in the order of first mention, and queues each to be described once. */
function renumbering(queue: (() => unknown)[], describe: (id: number) => unknown): (id: number) => number {
  const numbers = new Map<number, number>();
  return (id) => {
    if (!numbers.has(id)) {
      numbers.set(id, numbers.size);
      queue.push(() => describe(id));
    }
    return numbers.get(id) ?? 0;
  };
}

function renumbered(row: Term, term: (id: number) => number, slot: (id: number) => number): unknown[] {
  switch (row[0]) {
    case 'slot':
    case 'this':
    case 'getter':
    case 'passed':
      return [row[0], slot(row[1]), ...row.slice(2)];
    case 'generic':
      return [row[0], slot(row[1]), row[2], term(row[3])];
    case 'expected':
    case 'received':
    case 'handed':
      return [row[0], term(row[1]), ...row.slice(2)];
    default:
      return row.map((part) => (typeof part === 'number' ? term(part) : part));
  }
}

/**
 * All that settling another file can read of this one: what its exports, its assignments and the arguments that it
 * passes lead to. Lines, offsets and ids are left out, since other code moves them. Undefined if it cannot be told.
 */
function outwardFacts(file: IndexedFile | undefined): unknown[] | undefined {
  const [facts, summaries] = [file?.facts('symbols'), file?.facts('summaries')?.functions];
  if (!file || !facts || !summaries || file.summary?.error) return undefined;
  const module = new Module({ path: file.path, test: file.test, partial: false }, facts, new Map());
  const byId = new Map(summaries.map(({ id }, index) => [id, index] as const).reverse());
  const queue: (() => unknown)[] = [];
  const optional = (id: number | undefined, number: (id: number) => number): unknown => id !== undefined && number(id);
  const table = (members: Members = {}): unknown => Object.entries(members).map(([name, id]) => [name, term(id)]);
  const callee = (ref: CalleeRef): unknown =>
    typeof ref === 'number' ? summary(ref) : [term(termAt(module, ref[0]) ?? UNKNOWN), ...ref.slice(1)];
  const site = ([ref, , weak]: CallSite): unknown => [callee(ref), weak];
  const use = ([index, , name]: ParameterUse): unknown => [index, name];

  const term: (id: TermId) => number = renumbering(queue, (id) => renumbered(module.term(id), term, slot));
  const slot: (id: number) => number = renumbering(queue, (id) => {
    const { declared, ...own } = module.slot(id);
    return {
      ...own,
      declared: declared && { ...declared, id: 0, line: 0, startLine: 0, endLine: 0, owner: 0 },
      owner: optional(declared?.owner, slot),
      summary: optional(declared && byId.get(declared.id), summary),
      callable: optional(own.callable, slot),
      value: optional(own.value, term),
      returns: optional(own.returns, term),
      members: table(own.members),
      types: table(own.types),
      instance: table(own.instance),
      bases: own.bases?.map(term),
      implemented: own.implemented?.map(term),
      parameters: own.parameters?.map(term),
      // Only routes and messages read strings.
      text: undefined,
      texts: undefined,
    };
  });
  const summary = renumbering(queue, (index): Partial<Record<keyof FunctionSummary, unknown>> => {
    const own = summaries[index];
    return {
      ...own,
      id: 0,
      line: 0,
      throws: own?.throws !== undefined,
      nullable: own?.nullable?.with(1, 0),
      awaits: own?.awaits?.map(site),
      returned: own?.returned?.map(site),
      endsIn: own?.endsIn && site(own.endsIn),
      dereferences: own?.dereferences?.map(use),
      reads: own?.reads?.map(use),
      passes: own?.passes?.map(([parameter, argument, call]) => [parameter, argument, site(call)]),
    };
  });

  const rows: unknown[] = [
    slot(MODULE_SLOT),
    facts.commonjs,
    Object.entries(facts.assigned).map(([name, pairs]) => [name, pairs.map(term)]),
    facts.passes.map(term),
    // A method can be guessed from its name alone.
    summaries.flatMap(({ name }, index) => (/^[\w$]+\.[\w$]+$/.test(name) ? summary(index) : [])),
  ];
  for (const describe of queue) rows.push(describe());
  return rows;
}

/** Whether no other file can tell two versions of a file apart. Their `symbols` and `summaries` must be loaded. */
export function sameOutwardFacts(before: IndexedFile | undefined, after: IndexedFile | undefined): boolean {
  const old = outwardFacts(before);
  return old !== undefined && isDeepStrictEqual(old, outwardFacts(after));
}
