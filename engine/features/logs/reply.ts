import type { z } from 'zod';
import { badArgument } from '../../base/errors';
import { plural } from '../../base/plural';
import { stampAt } from '../../base/stamp';
import { explainTo, type Task } from '../../base/task';
import type { Workspace } from '../../store/workspace';
import { Cuts } from '../../toolkit/fit';
import { unlessEmpty } from '../../toolkit/schemas';
import { digestLog, type Digest, type LogSource, type ScoredKind } from './digest';
import type { FrameLocator } from './frames/locator';
import { placeStack, type PlacedStack } from './frames/placed-stack';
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
  logFile?: string;
  anomalies: ScoredKind[];
  locator(): FrameLocator;
}

const BRIEF = { text: 200, template: 120, frames: 10, unresolved: 2 };
const FULL = { text: Infinity, template: Infinity, frames: Infinity, unresolved: Infinity };

const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

const rounded = (score: number): number => Math.round(score * 100) / 100;

function sourceOf({ logFile, text, directory }: Input, workspace: Workspace): LogSource {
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
  digest: Digest,
  verbose: boolean,
): Reply['anomalies'][number] {
  const { first, count, wording, occurrences } = kind;
  const most = verbose ? FULL : BRIEF;
  const cuts = new Cuts();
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
    frames: cuts.keep('frames', stack.frames, most.frames),
    causeFrames: unlessEmpty(cuts.keep('causeFrames', stack.causeFrames, most.frames)),
    unresolvedFrames: unlessEmpty(cuts.keep('unresolvedFrames', stack.unresolved, most.unresolved)),
    omittedFrames: cuts.total + stack.omitted || undefined,
  };
}

/** Places the stacks in each of the folders, and keeps the one that holds most of their frames. */
async function placeAll(
  shown: ScoredKind[],
  roots: readonly string[],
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
      return (made = frameLocator(snapshot, task));
    };
    const stacks: PlacedStack[] = [];
    for (const { kind } of shown) stacks.push(await placeStack(kind.first.stack?.json, locator));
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

export async function analyze(input: Input, workspace: Workspace, task: Task): Promise<Analysis> {
  const { threshold, limit, verbose, directory } = input;
  const roots = directory === undefined ? workspace.roots : [workspace.directory(directory)];
  const source = sourceOf(input, workspace);
  const digest = await digestLog(source, verbose, task);
  const anomalies = digest.kinds.filter(({ score }) => rounded(score) >= threshold);
  const shown = anomalies.slice(0, limit);
  const { root, stacks, locator, warnings } = await placeAll(shown, roots, workspace, task);
  const rows = shown.map((anomaly, i) => rowOf(anomaly, stacks[i] as PlacedStack, digest, verbose));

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
    directory: roots.length > 1 ? root : undefined,
    anomalies: rows,
    warnings: unlessEmpty([...digest.warnings, ...warnings]),
  };
  return { reply, root, logFile: 'file' in source ? source.file : undefined, anomalies, locator };
}
