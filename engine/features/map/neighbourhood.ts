import { InputError } from '../../base/errors';
import { comparePaths } from '../../base/paths';
import { firstFew, plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { importGraphOf } from '../../semantics/modules/graph';
import { callGraphOf } from '../../semantics/symbols/graph';
import type { ImportEdge, ImportGraph, Issue } from '../../semantics/modules/model';
import type { CallEdge, CallGraph, EdgeKind } from '../../semantics/symbols/model';
import type { Snapshot } from '../../store/snapshot';
import type { Neighbour, Neighbourhood, Side, Subject } from './model';

const MAX_LISTED = 200;
const MAX_NAMED = 4;

const IMPORT_LINKS: Partial<Record<ImportEdge['kind'], string>> = {
  're-export': 're-export',
  'dynamic-import': 'dynamic import',
};

const CALL_LINKS: Partial<Record<EdgeKind, string>> = {
  instantiates: 'new',
  renders: 'renders',
  references: 'reference',
  type_ref: 'type',
  extends: 'extends',
  implements: 'implements',
};

function sideOf(snapshot: Snapshot, neighbours: Omit<Neighbour, 'root' | 'test'>[]): Side {
  const all = neighbours.map((neighbour): Neighbour => ({
    ...neighbour,
    root: snapshot.root,
    test: snapshot.files.get(neighbour.path)?.test || undefined,
  }));
  const rank = ({ test, typeOnly, link }: Neighbour): number =>
    (test ? 4 : 0) + (typeOnly ? 2 : 0) + (link === CALL_LINKS.references ? 1 : 0);
  all.sort((a, b) => rank(a) - rank(b) || comparePaths(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0));
  return { listed: all.slice(0, MAX_LISTED), total: all.length, tests: all.filter(({ test }) => test).length };
}

const unread = (issues: readonly Issue[]): string | false =>
  issues.length > 0 &&
  `Links may be missing: ${firstFew([...new Set(issues.map(({ file }) => file))], MAX_NAMED)} could not be read in full.`;

const notesOf = (...notes: (string | false | undefined)[]): string[] => notes.flatMap((note) => note || []);

function ofFile(snapshot: Snapshot, graph: ImportGraph, subject: Subject): Neighbourhood {
  const side = (edges: readonly ImportEdge[], end: 'from' | 'to'): Side =>
    sideOf(
      snapshot,
      edges.map((edge) => ({
        path: edge[end],
        typeOnly: edge.typeOnly,
        link: edge.typeOnly ? 'types' : IMPORT_LINKS[edge.kind],
      })),
    );
  const unresolved = graph.unresolvedIn(subject.path).map(({ specifier, line }) => specifier ?? `line ${line}`);
  const packages = graph.externalOf(subject.path);
  return {
    subject,
    incoming: side(graph.importersOf(subject.path), 'from'),
    outgoing: side(graph.importsOf(subject.path), 'to'),
    notes: notesOf(
      unresolved.length > 0 &&
        `${plural(unresolved.length, 'import')} not resolved: ${firstFew(unresolved, MAX_NAMED)}.`,
      unread(graph.issues),
      packages.length > 0 && `Packages, not drawn: ${firstFew(packages, MAX_NAMED)}.`,
    ),
  };
}

function ofSymbol(snapshot: Snapshot, graph: CallGraph, subject: Subject): Neighbourhood {
  const definition = graph.nearest(subject.path, subject.symbol ?? '', subject.line ?? 0);
  if (!definition) throw new InputError(`${subject.path} has no definition of ${subject.symbol} now.`);
  const side = (edges: CallEdge[], end: 'from' | 'to'): Side =>
    sideOf(
      snapshot,
      edges.map((edge) => ({
        path: edge[end].file,
        symbol: edge[end].name,
        line: edge[end].line,
        typeOnly: edge.kind === 'type_ref' || edge.kind === 'implements' || undefined,
        link: edge.dispatch ? 'by dispatch' : CALL_LINKS[edge.kind],
      })),
    );
  const unresolved = graph.unresolvedCalls(definition);
  const possible = graph.possibleCallers(definition).map(({ file, line }) => `${file}:${line}`);
  return {
    subject,
    incoming: side(graph.callersOf(definition), 'from'),
    outgoing: side(graph.calleesOf(definition), 'to'),
    notes: notesOf(
      unresolved > 0 && `${plural(unresolved, 'call')} in it could not be resolved.`,
      definition.hiddenCallers && 'A decorator may call it in ways that no line shows.',
      possible.length > 0 && `It may also be used at ${firstFew(possible, MAX_NAMED)}.`,
      unread(graph.issues),
    ),
  };
}

/** One step each way: the importers and imports of a file, or the callers and callees of a symbol. */
export async function neighbourhoodOf(snapshot: Snapshot, subject: Subject, task: Task): Promise<Neighbourhood> {
  if (!snapshot.files.has(subject.path))
    throw new InputError(`${subject.path} is not among the project's source files now.`);
  return subject.symbol === undefined
    ? ofFile(snapshot, await importGraphOf(snapshot, task), subject)
    : ofSymbol(snapshot, await callGraphOf(snapshot, task), subject);
}
