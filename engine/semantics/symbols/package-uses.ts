import { soleApi } from './calls/apis';
import { Evaluator } from './calls/evaluator';
import type { Module } from './calls/module';
import { isCall } from './calls/targets';
import { isEntity } from './calls/values';
import type { WholeProject } from './calls/whole-project';
import type { TermId } from './extract/facts';
import type { CallEdge, Definition, PackageCall, Place } from './model';

/** The term of `a`, for that of `a.b.c` and the members `b` and `c`. Undefined if the chain ends in other names. */
function chainOf(module: Module, id: TermId, members: readonly string[]): TermId | undefined {
  let at = id;
  for (const name of members.toReversed()) {
    const term = module.term(at);
    if (term[0] !== 'member' || term[2] !== name) return undefined;
    at = term[1];
  }
  return at;
}

function nameOf(module: Module, id: TermId): string | undefined {
  const term = module.term(id);
  if (term[0] === 'slot') return module.slot(term[1]).declared?.name;
  if (term[0] === 'member') return term[2] === 'default' ? nameOf(module, term[1]) : term[2];
  return term[0] === 'name' || term[0] === 'import' || term[0] === 'require' || term[0] === 'platform'
    ? term[1]
    : undefined;
}

/**
 * The uses of what the project does not define, such as `prisma.order.update`. The first name is that of a variable or
 * of a package. Uses through another name are edges too if they are the same API, and else possible.
 */
export function packageUses(
  project: WholeProject,
  asked: string,
  to: Definition,
): { edges: CallEdge[]; possible: Place[] } {
  const [first = '', ...rest] = asked.split('.');
  const members = rest.length > 0 ? rest : [first];
  const found = [...project.modules.values()].flatMap((module) => {
    const ends = new Map<TermId, { api?: string; isNamed: boolean }>();
    const run = new Evaluator(project);
    module.facts.terms.forEach((_, id) => {
      const start = chainOf(module, id, members);
      const values = start === undefined ? [] : run.ask(() => run.settle(run.evaluate(module, id)), []);
      if (start === undefined || values.some(isEntity)) return;
      const api = soleApi(run, values);
      const owners = [nameOf(module, start), api?.library, ...(api?.path.split(/[.#]/) ?? [])];
      ends.set(id, {
        api: api?.id,
        isNamed:
          rest.length > 0 ? owners.some((name) => name?.replace(/^(?:node:|[_$])/, '') === first) : api !== undefined,
      });
    });
    return (ends.size > 0 ? module.readUses() : []).flatMap(({ owner, term, kind, line }) => {
      const [end, from] = [ends.get(term), module.definitionOf(module.slot(owner))];
      return end && from && kind !== 'imports' ? { ...end, edge: { from, to, kind, lines: [line] } } : [];
    });
  });
  const apis = new Set(found.flatMap(({ api, isNamed }) => (isNamed && api) || []));
  const isSure = ({ api, isNamed }: (typeof found)[number]): boolean => isNamed || (api !== undefined && apis.has(api));
  const edges = found.filter(isSure).map(({ edge }) => edge);
  const others = found.filter(
    (use) => !isSure(use) && (members.length > 1 || (edges.length > 0 && use.api === undefined)),
  );
  return { edges, possible: others.map(({ edge }) => ({ file: edge.from.file, line: edge.lines[0] ?? 1 })) };
}

/** The calls of packages' APIs in some definitions of one file. */
export function packageCalls(project: WholeProject, module: Module, definitions: readonly Definition[]): PackageCall[] {
  const run = new Evaluator(project);
  const owners = new Set<Definition | undefined>(definitions);
  // The code of a route or a listener without a function of its own belongs to the function around it.
  const added = definitions.filter(({ id }) => id < 0);
  return module.readUses().flatMap(({ owner, term, kind, line }) => {
    const isInside =
      owners.has(module.definitionOf(module.slot(owner))) ||
      added.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
    if (!isInside || !isCall(kind)) return [];
    const api = run.ask(() => soleApi(run, run.evaluate(module, term)), undefined);
    return api && api.library !== 'language' ? { name: api.spelling, file: module.path, line } : [];
  });
}
