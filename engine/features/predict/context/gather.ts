import type { Task } from '../../../base/task';
import { lookupIn } from '../../../semantics/symbols/graph';
import type { CallEdge, Definition, Lookup, Usage } from '../../../semantics/symbols/model';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import type { FunctionId } from '../../../syntax/function-facts';
import type { Finding } from '../../findings';
import { functionRisk } from '../../ranking';
import { countMasks } from '../model/secrets';
import { buildContext, contextBudget, CONTEXT_LIMITS } from './context';
import type { OtherFile } from './excerpt';
import type { Context } from './material';
import { sendableLines } from './sendable';

export interface ContextRequest {
  snapshot: Snapshot;
  file: IndexedFile;
  /** With secrets masked. */
  lines: readonly string[];
  characters: number;
  /** The lines that the model sees. Context for any other is wasted. */
  sent: ReadonlySet<number>;
  isChanged(line: number): boolean;
  leads: readonly Finding[];
  calleeContext: boolean;
}

/** More than can be shown, because some turn out not to fit. */
const MAX_CALLS_TRIED = 8;

const isType = ({ kind }: Definition): boolean => kind === 'type' || kind === 'interface' || kind === 'enum';

/** The types in the signatures of these definitions: what a call really takes and gives back. */
async function signatureTypes(lookup: Lookup, definitions: readonly Definition[]): Promise<Definition[]> {
  const types: Definition[] = [];
  for (const file of new Set(definitions.map((definition) => definition.file))) {
    const signatures = definitions.filter((definition) => definition.file === file).map(({ signature }) => signature);
    const names = new Set(signatures.join(' ').match(/(?<=[:<|&,>] ?)[A-Z][\w$]*/g));
    if (names.size === 0) continue;
    const imported = (await lookup.usedBy(file)).map(({ definition }) => definition);
    const known = [...(await lookup.definitionsIn(file)), ...imported];
    types.push(...known.filter((definition) => isType(definition) && names.has(definition.name)));
  }
  return types;
}

async function usedDefinitions(lookup: Lookup, { file, sent, isChanged }: ContextRequest): Promise<Definition[]> {
  const inChange = ({ lines }: Usage): number => Number(lines.some(isChanged));
  const direct = (await lookup.usedBy(file.path))
    .filter(({ definition, lines }) => definition.name !== '<module>' && lines.some((line) => sent.has(line)))
    .sort((a, b) => inChange(b) - inChange(a))
    .map(({ definition }) => definition);
  const types = await signatureTypes(lookup, direct.slice(0, CONTEXT_LIMITS.definitions));
  return [...direct, ...types].filter((definition) => definition.file !== file.path);
}

/** The callers of changed functions, then those of the riskiest. */
async function callsInto(lookup: Lookup, { snapshot, file, sent, isChanged }: ContextRequest): Promise<CallEdge[]> {
  const risks = new Map(file.facts('functions')?.map(({ id, metrics }) => [id, functionRisk(metrics).riskScore]));
  const weights = new Map<FunctionId, number>();
  const calleeWeight = ({ id, startLine, endLine }: Definition): number => {
    let changed = false;
    for (let at = startLine; at <= endLine && !changed; at++) changed = isChanged(at);
    return (risks.get(id) ?? 0) + Number(changed);
  };
  const calls = (await lookup.callSites(file.path)).filter(
    ({ from, to }) => from.file !== file.path && sent.has(to.line),
  );
  for (const { to } of calls) if (!weights.has(to.id)) weights.set(to.id, calleeWeight(to));
  const ranked = calls.sort((a, b) => (weights.get(b.to.id) ?? 0) - (weights.get(a.to.id) ?? 0));
  const isTest = ({ from }: CallEdge): boolean => snapshot.files.get(from.file)?.test === true;
  const taken = new Map<FunctionId, number>();
  const isAmongFirst = ({ to }: CallEdge): boolean =>
    (taken.set(to.id, (taken.get(to.id) ?? 0) + 1).get(to.id) ?? 0) <= CONTEXT_LIMITS.callSites;
  const real = ranked.filter((call) => !isTest(call) && isAmongFirst(call)).slice(0, MAX_CALLS_TRIED);
  // Tests pass values that nothing else does, so one stands in only where real callers are few.
  return real.length < CONTEXT_LIMITS.callSites ? [...real, ...ranked.filter(isTest).slice(0, 1)] : real;
}

async function readFiles(snapshot: Snapshot, paths: string[], task: Task): Promise<Map<string, OtherFile>> {
  const files = [...new Set(paths)].slice(0, CONTEXT_LIMITS.files).flatMap((name) => snapshot.files.get(name) ?? []);
  await snapshot.load(files, ['outline'], task);
  const others = new Map<string, OtherFile>();
  for (const file of files) {
    const lines = await sendableLines(snapshot, file.path);
    const outline = file.facts('outline');
    if (lines && outline) others.set(file.path, { lines, outline });
  }
  return others;
}

/** A lead's wording can quote the lines that it rests on, so each of them must be one that could be sent as it is. */
async function sendableLeads({
  snapshot,
  file,
  lines,
  sent,
  leads,
  calleeContext,
}: ContextRequest): Promise<Finding[]> {
  const shown = leads.filter(({ line }) => sent.has(line));
  const texts = new Map<string, readonly string[] | undefined>([[file.path, lines]]);
  for (const place of calleeContext ? shown.flatMap(({ evidence }) => evidence) : [])
    if (!texts.has(place.file)) texts.set(place.file, await sendableLines(snapshot, place.file));
  const isSendable = (place: { file: string; line: number }): boolean => {
    const text = texts.get(place.file);
    return text !== undefined && countMasks(text[place.line - 1] ?? '') === 0;
  };
  return shown.filter(({ line, evidence }) => [{ file: file.path, line }, ...evidence].every(isSendable));
}

/** What the file alone does not show. */
export async function contextFor(request: ContextRequest, task: Task): Promise<Context> {
  const { snapshot, calleeContext } = request;
  const budget = contextBudget(request.characters);
  const leads = await sendableLeads(request);
  if (!calleeContext) return buildContext({ definitions: [], calls: [], leads, files: new Map() }, budget);
  const lookup = lookupIn(snapshot, task);
  const definitions = await usedDefinitions(lookup, request);
  const calls = await callsInto(lookup, request);
  const paths = [...calls.map(({ from }) => from.file), ...definitions.map((definition) => definition.file)];
  return buildContext({ definitions, calls, leads, files: await readFiles(snapshot, paths, task) }, budget);
}
