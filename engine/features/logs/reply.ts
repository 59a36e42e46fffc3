import type { z } from 'zod';
import { badArgument, InputError } from '../../base/errors';
import { plural } from '../../base/plural';
import { stampAt } from '../../base/stamp';
import { explainTo, type Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { Cuts } from '../../toolkit/fit';
import { unlessEmpty } from '../../toolkit/schemas';
import { rounded } from '../ranking';
import { causesOf, type Causes } from './causes';
import { digestLog, type Digest, type LogSource, type ScoredKind } from './digest';
import { inOrder } from './events/times';
import { Deployed } from './frames/deployed';
import type { FrameLocator } from './frames/locator';
import { installedStack, placeStack, type PlacedStack } from './frames/placed-stack';
import { templateOf } from './kinds/kind';
import { reasonOf } from './kinds/score';
import { FIRST_OCCURRENCES, MAX_OCCURRENCES } from './kinds/table';
import { frameLocator } from './project-log';
import type { logInput, logOutput } from './schema';

type Input = z.output<typeof logInput>;
type Reply = z.output<typeof logOutput>;

export interface Analysis {
  reply: Reply;
  root?: string;
  source: LogSource;
  anomalies: ScoredKind[];
  locator(): FrameLocator;
}

/** A log is understood if this share of its events has a level, a time or a status. */
const MIN_FORMED = 0.1;

const BRIEF = { text: 200, template: 120, frames: 10, unresolved: 2 };
const FULL = { text: Infinity, template: Infinity, frames: Infinity, unresolved: Infinity };

const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

export function sourceOf(
  { logFile, text, directory }: Pick<Input, 'logFile' | 'text' | 'directory'>,
  workspace: Workspace,
): LogSource {
  if (logFile !== undefined && text) throw badArgument(undefined, 'Give logFile or text, not both.');
  if (logFile === undefined) {
    if (text === undefined)
      throw badArgument(undefined, 'logFile is required: the path of a log. Or give text, for a pasted trace.');
    return { text };
  }
  const inDirectory = workspace.resolve(logFile, directory);
  const inRoot = directory !== undefined && workspace.roots.length > 0 ? workspace.resolve(logFile) : inDirectory;
  return { file: stampAt(inDirectory) === '' && stampAt(inRoot) !== '' ? inRoot : inDirectory };
}

function rowOf(
  { kind, score }: ScoredKind,
  stack: PlacedStack,
  causes: Causes | undefined,
  digest: Digest,
  verbose: boolean,
): Reply['anomalies'][number] {
  const { first, count, wording, occurrences } = kind;
  const most = verbose ? FULL : BRIEF;
  const cuts = new Cuts();
  const [firstSeen, lastSeen] = inOrder(kind.firstTime, kind.last.time);
  return {
    line: first.line,
    endLine: first.endLine,
    score: rounded(score),
    level: first.level,
    text: shortened(first.message, most.text),
    reason: reasonOf(first, wording, count, digest.events),
    template: shortened(templateOf(kind), most.template),
    count,
    occurrences: verbose ? occurrences : occurrences.slice(0, FIRST_OCCURRENCES),
    lastLine: count > 1 ? kind.last.line : undefined,
    firstSeen,
    lastSeen,
    frames: cuts.keep('frames', stack.frames, most.frames),
    causeFrames: unlessEmpty(cuts.keep('causeFrames', stack.causeFrames, most.frames)),
    unresolvedFrames: unlessEmpty(cuts.keep('unresolvedFrames', stack.unresolved, most.unresolved)),
    findings: unlessEmpty(causes?.findings ?? []),
    suspects: unlessEmpty(causes?.suspects ?? []),
    omittedFrames: cuts.total + stack.omitted || undefined,
  };
}

/** Why the lack of an anomaly, or of a stack, would prove nothing. */
function doubtAbout({ events, formed, traced }: Digest, source: LogSource): string | undefined {
  const subject = 'text' in source ? 'text' : 'log';
  if (events === 0)
    return `The ${subject} is empty, so it says nothing about failures. Check that it is the right one.`;
  if (traced > 0) return undefined;
  if (formed < events * MIN_FORMED)
    return `The form of this ${subject} was not understood: no stack trace was found, and ${formed === 0 ? 'no line has' : 'few lines have'} a level, a time or an HTTP status. Only its wording was judged.`;
  return 'text' in source
    ? 'No stack trace was found in the text. Copy the error together with the lines below it.'
    : undefined;
}

/** A commit belongs to one repository, so among several folders it chooses those that have it. */
async function versionsOf(
  roots: readonly string[],
  commit: string,
  workspace: Workspace,
  task: Task,
): Promise<Map<string, Deployed>> {
  const versions = new Map<string, Deployed>();
  let refusal: unknown = badArgument('commit', 'No folder is open, so there is no repository to look in.');
  for (const root of roots) {
    try {
      versions.set(root, await Deployed.at(commit, workspace.snapshot(root), workspace, task));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusal = error;
    }
  }
  if (versions.size === 0) throw refusal;
  return versions;
}

/** Places the stacks in each of the folders, and keeps the one that holds most of their frames. */
async function placeAll(
  shown: ScoredKind[],
  roots: readonly string[],
  versions: Map<string, Deployed> | undefined,
  workspace: Workspace,
  task: Task,
): Promise<{ root?: string; stacks: PlacedStack[]; locator(): FrameLocator; warnings: string[] }> {
  const tries = [];
  const wantsDirectory = (cause: string, give: string): string =>
    explainTo(task, { kind: 'state', cause, waysOut: [{ give }] });
  for (const root of roots.length > 0 ? roots : [undefined]) {
    const warnings: string[] = [];
    let made: FrameLocator | undefined;
    // A log without stacks needs no walk of the project.
    const locator = (): FrameLocator => {
      if (made) return made;
      const snapshot = root === undefined ? undefined : workspace.snapshot(root);
      warnings.push(...(snapshot?.warnings ?? ['No folder is open, so no frame was looked up.']));
      return (made = frameLocator(snapshot, task, versions?.get(root ?? '')));
    };
    const stacks: PlacedStack[] = [];
    for (const { kind } of shown)
      stacks.push(await placeStack(installedStack(kind, locator) ?? kind.first.stack?.json, locator));
    const placed = stacks.flatMap(({ frames, causeFrames }) => [...frames, ...causeFrames]);
    if (root !== undefined && placed.length === 0 && stacks.some(({ unresolved }) => unresolved.length > 0))
      warnings.push(
        wantsDirectory(`No stack frame could be placed in ${root}.`, 'directory: the project that wrote this log'),
      );
    const weight = placed.reduce((sum, { approximate }) => sum + (approximate ? 1 : 2), 0);
    tries.push({ root, stacks, locator, weight, warnings: [...warnings, ...(made?.maps.problems ?? [])].slice(0, 10) });
  }
  const chosen = tries.reduce((a, b) => (b.weight > a.weight ? b : a));
  const rivals = tries.filter((other) => other !== chosen && other.weight > 0).map(({ root }) => root);
  if (rivals.length > 0)
    chosen.warnings.push(
      wantsDirectory(
        `Frames were placed in ${chosen.root}, but some also fit ${rivals.join(', ')}.`,
        'directory to choose',
      ),
    );
  return chosen;
}

/** With `onlyLine`, the one row is the kind that first stands on that line. */
export async function analyze(input: Input, workspace: Workspace, task: Task, onlyLine?: number): Promise<Analysis> {
  const { threshold, limit, verbose, directory, commit } = input;
  const roots = directory === undefined ? workspace.roots : [workspace.directory(directory)];
  const source = sourceOf(input, workspace);
  const versions = commit === undefined ? undefined : await versionsOf(roots, commit, workspace, task);
  const digest = await digestLog(source, verbose, task);
  const anomalies = digest.kinds.filter(
    ({ kind, score }) => rounded(score) >= threshold && (onlyLine ?? kind.first.line) === kind.first.line,
  );
  const shown = anomalies.slice(0, limit);
  const { root, stacks, locator, warnings } = await placeAll(
    shown,
    versions ? [...versions.keys()] : roots,
    versions,
    workspace,
    task,
  );
  const placed =
    root !== undefined &&
    stacks.some(
      ({ frames, causeFrames, asDeployed }) => frames.length + causeFrames.length + asDeployed.frames.length > 0,
    );
  const found = placed
    ? await causesOf(stacks, workspace.snapshot(root), versions?.get(root)?.commit, workspace, task)
    : undefined;
  const doubt = doubtAbout(digest, source);
  warnings.push(...(found?.warnings ?? []), ...(doubt === undefined ? [] : [doubt]));
  const rows = shown.map((anomaly, i) => rowOf(anomaly, stacks[i] as PlacedStack, found?.causes[i], digest, verbose));

  // One message that is thrown in two places is two kinds of event.
  const twins = rows.map((row) =>
    rows.some((other) => other !== row && other.template === row.template && other.level === row.level),
  );
  for (const [i, row] of rows.entries()) {
    const site = shown[i]?.kind.first.stack?.site;
    if (twins[i] && site !== undefined) row.template += ` at ${site}`;
  }
  if (verbose && rows.some(({ occurrences, count }) => occurrences.length < count))
    warnings.push(
      `occurrences is cut short: the limit is ${plural(MAX_OCCURRENCES, 'line')} for one log. count is complete.`,
    );

  const reply = {
    format: digest.format,
    lines: digest.lines,
    events: digest.events,
    anomalyCount: anomalies.length,
    returned: rows.length,
    truncated: rows.length < anomalies.length || digest.warnings.length > 0,
    inconclusive: (doubt !== undefined && anomalies.length === 0) || undefined,
    directory: roots.length > 1 ? root : undefined,
    anomalies: rows,
    warnings: unlessEmpty([...digest.warnings, ...warnings]),
  };
  return { reply, root, source, anomalies, locator };
}
