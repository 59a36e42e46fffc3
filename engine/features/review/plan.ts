import { comparePaths } from '../../base/paths';
import type { Task } from '../../base/task';
import type { Git } from '../../git/git';
import { importGraphOf } from '../../semantics/modules/graph';
import { callGraphOf } from '../../semantics/symbols/graph';
import type { Snapshot } from '../../store/snapshot';
import type { Workspace } from '../../store/workspace';
import { brokenUses, changesSince, hintFor, reportChanges, type ChangeReport, type ChangeSet } from '../changes';
import { findingsOf, type Finding } from '../findings';
import { Excerpts, FIRST_PROMPT_SHARE, Model, ReadableFiles, type ModelOptions } from '../predict';
import { gitFor } from '../ranking';
import { notesOf, type Note } from './analysis';
import { relatedCode } from './context';
import { diffsOf, type FileDiff, type NotReviewed } from './diffs';
import type { Part } from './prompt';
import { lengthOf, splitChange } from './split';
import { SYSTEM_PROMPT } from './system-prompt';

/** A model reads a longer prompt with less care, however much it can take. */
const MAX_PROMPT_LENGTH = 120_000;
/** Of a prompt's room. The rest is for the headings, the names of other files, and escapes. */
const SHARES = { diff: 0.68, related: 0.16, notes: 0.04, intent: 0.04 };
/** Related code follows the diff's length, so that a small change stays cheap. */
const RELATED_PER_DIFF = 0.4;
const LEAST_RELATED = 2500;
const MAX_COMMITS = 20;

export interface ReviewOptions extends ModelOptions {
  directory?: string;
  base: string;
  intent?: string;
  maxCalls: number;
  calleeContext: boolean;
}

export type Detected = Finding & { file: string };

/** All that a review would send and report before a model is asked. */
export interface Plan {
  snapshot: Snapshot;
  model: Model;
  source: Excerpts;
  /** Riskiest first. */
  parts: Part[];
  diffs: ReadonlyMap<string, FileDiff>;
  /** The source files that the detectors read. */
  checked: string[];
  detected: Detected[];
  preexisting: Detected[];
  notReviewed: NotReviewed[];
  warnings: string[];
  /** Why there is nothing to review. */
  nothing?: string;
}

async function commitMessages(git: Git, { base: { commit } }: ChangeSet): Promise<string> {
  if (commit === undefined) return '';
  const flags = ['--no-merges', `--max-count=${MAX_COMMITS}`, '--reverse', '--format=%B'];
  const { stdout } = await git.attempt('rev-list', [...flags, 'HEAD', `^${commit}`, '--']);
  return stdout
    .toString()
    .replace(/^commit [0-9a-f]{40,64}\n/gm, '')
    .trim();
}

/** Product code as `analyze_changes` orders it; then schemas, scripts and configs; then tests; last, prose. */
function riskiestFirst(diffs: FileDiff[], report: ChangeReport, snapshot: Snapshot): FileDiff[] {
  const places = new Map(report.files.map(({ file }, index) => [file, index]));
  const group = ({ file }: FileDiff): number =>
    /\.(?:mdx?|txt|rst)$/i.test(file) ? 3 : snapshot.settings.isTest(file) ? 2 : places.has(file) ? 0 : 1;
  const place = ({ file }: FileDiff): number => places.get(file) ?? places.size;
  return diffs.sort((a, b) => group(a) - group(b) || place(a) - place(b) || comparePaths(a.file, b.file));
}

async function localFindings(
  snapshot: Snapshot,
  changes: ChangeSet,
  report: ChangeReport,
  task: Task,
): Promise<{ detected: Detected[]; older: Detected[] }> {
  const firm = [
    ...report.files.flatMap(({ file, newFindings }) => newFindings.map((finding) => ({ ...finding, file }))),
    ...report.findingsElsewhere,
  ];
  const broken = (await brokenUses(snapshot, changes, task)).map(({ file, finding }) => ({ ...finding, file }));
  const taken = new Set(firm.map(({ file, line }) => `${line} ${file}`));
  const detected = [...firm, ...broken.filter(({ file, line }) => !taken.has(`${line} ${file}`))];
  const ids = new Set(detected.map(({ id }) => id));
  const files = report.files.flatMap(({ file, test }) => (test ? [] : (snapshot.files.get(file) ?? [])));
  const all = [...(await findingsOf(snapshot, files, task))].flatMap(([file, { findings }]) =>
    findings.map((finding) => ({ ...finding, file })),
  );
  return { detected, older: all.filter(({ id }) => !ids.has(id)) };
}

function fitting(notes: Note[], room: number): Note[] {
  let free = room;
  return notes.filter(({ text }) => (free -= text.length + 3) >= 0);
}

/** Works out the first prompts, and sends nothing. */
export async function planReview(workspace: Workspace, options: ReviewOptions, task: Task): Promise<Plan> {
  const snapshot = workspace.snapshot(options.directory);
  const model = await Model.choose(workspace, { ...options, roots: [snapshot.root] }, task);
  const git = gitFor(workspace, snapshot.root, task);
  const changes = await changesSince(workspace, snapshot, options.base, task);
  const report = await reportChanges(snapshot, changes, task);
  const { detected, older } = await localFindings(snapshot, changes, report, task);
  const { diffs: list, notReviewed } = await diffsOf(git, snapshot, changes, task);
  const diffs = new Map(riskiestFirst(list, report, snapshot).map((diff) => [diff.file, diff]));
  const source = new Excerpts(await ReadableFiles.of(workspace, snapshot, task), task);
  const changed = [...diffs.keys(), ...notReviewed.map(({ file }) => file)];
  const plan: Plan = {
    snapshot,
    model,
    source,
    parts: [],
    diffs,
    checked: report.files.flatMap(({ file, problem }) => (problem ? [] : file)),
    detected,
    preexisting: older.filter(({ actionable }) => actionable),
    notReviewed,
    warnings: report.warnings,
    nothing: changed.length === 0 ? await hintFor(git, options.base) : undefined,
  };
  if (diffs.size === 0 || (model.provider === 'local' && model.obstacle === undefined)) return plan;

  const room = Math.min(MAX_PROMPT_LENGTH, model.inputLimit * FIRST_PROMPT_SHARE) - SYSTEM_PROMPT.length;
  const [imports, calls] = [await importGraphOf(snapshot, task), await callGraphOf(snapshot, task)];
  const neighbours = (file: string): string[] =>
    [...imports.importsOf(file).map(({ to }) => to), ...imports.importersOf(file).map(({ from }) => from)].filter(
      (other) => diffs.has(other) && !snapshot.settings.isTest(other),
    );
  const split = splitChange([...diffs.values()], neighbours, room * SHARES.diff, options.maxCalls);
  notReviewed.push(...split.notReviewed);
  const isStarted = (file: string): boolean => split.parts.some((part) => part.some((diff) => diff.file === file));
  for (const { file, rows } of split.left) {
    const first = rows.map((row) => parseInt(row, 10)).find(Boolean) ?? 1;
    const reason = `was left out${isStarted(file) ? ` from line ${first} on` : ''} by the limit of calls (${options.maxCalls})`;
    notReviewed.push({ file, reason });
  }

  const intent = (options.intent ?? (await commitMessages(git, changes))).slice(0, room * SHARES.intent);
  const leads = older.filter(({ file, line }) => diffs.get(file)?.touched.has(line));
  const sendsContext = model.sendsContext && options.calleeContext;
  // Notes and related code can tell of files that are not in the change.
  const notes = sendsContext ? notesOf(report, [...detected, ...leads]) : [];
  for (const part of split.parts) {
    const length = part.reduce((sum, diff) => sum + lengthOf(diff), 0);
    const relatedRoom = Math.min(room * SHARES.related, Math.max(LEAST_RELATED, length * RELATED_PER_DIFF));
    const own = notes.filter(({ about }) => !diffs.has(about) || part.some(({ file }) => file === about));
    plan.parts.push({
      intent,
      diffs: part,
      related: sendsContext ? await relatedCode(part, diffs, calls, source, relatedRoom) : [],
      notes: fitting(own, room * SHARES.notes),
      changed,
      sendsContext,
    });
  }
  return plan;
}
