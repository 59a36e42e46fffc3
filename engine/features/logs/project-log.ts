import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { plural } from '../../base/plural';
import type { Task } from '../../base/task';
import { ProjectFiles, textOf } from '../../semantics/modules/project-files';
import type { Snapshot } from '../../store/snapshot';
import { rounded } from '../ranking';
import { digestLog, type ScoredKind } from './digest';
import type { Deployed } from './frames/deployed';
import { FrameLocator, type Outline } from './frames/locator';
import { linesOf } from './frames/placed-stack';
import { DEFAULT_THRESHOLD, type FailingLine } from './report';

/** What a log says about one source file. */
export interface FileLogRisk {
  /** 0 to 1, unrounded. 0 when no anomaly names the file. */
  logRisk: number;
  /** The anomalies that name it, worst first, at most five. `line` is the log's and `sourceLine` the file's, or 1. */
  anomalies: { line: number; sourceLine: number; score: number; count: number; text: string }[];
  /** What kept the log from being read in full. */
  warnings: string[];
}

/** How many kinds of event have their stacks followed into the source. */
const MAX_FOLLOWED = 1000;
/** An error that only passed through a file, or only names it, says less about it than one that was raised there. */
const INDIRECT = 0.6;

export function frameLocator(today: Snapshot | undefined, task: Task, deployed?: Deployed): FrameLocator {
  const snapshot = deployed?.snapshot ?? today;
  if (!snapshot) return new FrameLocator({ root: '', files: [], packages: [], outlines: async () => [] });
  const known = new Map<string, Outline>();
  const manifests = new ProjectFiles(snapshot);
  return new FrameLocator({
    root: snapshot.root,
    files: [...snapshot.files.values()].filter(({ dialect }) => dialect !== 'dts').map((file) => file.path),
    packages: [...snapshot.listing.configs.keys()]
      .filter((file) => path.posix.basename(file) === 'package.json')
      .map((file) => ({ folder: path.posix.dirname(file), name: textOf(manifests.json(file)?.name) })),
    carry: deployed?.carry.bind(deployed),
    async outlines(paths) {
      task.signal?.throwIfAborted();
      const files = paths.flatMap((file) => (known.has(file) ? [] : (snapshot.files.get(file) ?? [])));
      if (files.length > 0) await snapshot.load(files, ['functions'], task);
      for (const file of files) {
        const lines = snapshot.text(file).text?.trimEnd().split('\n').length ?? Infinity;
        known.set(file.path, { file: file.path, lines, functions: file.facts('functions') ?? [] });
      }
      return paths.flatMap((file) => known.get(file) ?? []);
    },
  });
}

/** The lines of source that each anomaly passed through, worst first. */
export async function followAnomalies(
  anomalies: readonly ScoredKind[],
  locator: () => FrameLocator,
  task: Task,
): Promise<{ lines: Map<ScoredKind, FailingLine[]>; warnings: string[] }> {
  const traced = anomalies.filter(({ kind }) => kind.stacks ?? kind.first.traced);
  const lines = new Map<ScoredKind, FailingLine[]>();
  for (const anomaly of traced.slice(0, MAX_FOLLOWED)) {
    await setImmediate(undefined, { signal: task.signal });
    lines.set(anomaly, await linesOf(anomaly, locator));
  }
  const cut = `Only the worst ${MAX_FOLLOWED} of ${plural(traced.length, 'kind')} of stack were followed into the source.`;
  return { lines, warnings: traced.length > MAX_FOLLOWED ? [cut] : [] };
}

function mentions(text: string, name: string): boolean {
  const at = text.indexOf(name);
  return at >= 0 && !/[\w.-]/.test(text[at - 1] ?? '') && !/\w/.test(text[at + name.length] ?? '');
}

/**
 * Reads a log once, and gives the risk of any file of the snapshot by its relative path.
 * Throws an `InputError` if the log, an absolute path, cannot be read.
 */
export async function logRisks(
  snapshot: Snapshot,
  logFile: string,
  task: Task = {},
): Promise<(file: string) => FileLogRisk> {
  const digest = await digestLog({ file: logFile }, false, task);
  const anomalies = digest.kinds.filter(({ score }) => score >= DEFAULT_THRESHOLD);
  const locator = frameLocator(snapshot, task);
  const followed = await followAnomalies(anomalies, () => locator, task);
  const warnings = [...digest.warnings, ...followed.warnings, ...locator.maps.problems];
  return (file) => {
    const name = locator.isOnlyOneNamed(file) ? path.posix.basename(file) : file.includes('/') ? file : undefined;
    const naming: FileLogRisk['anomalies'] = [];
    let clear = 1;
    for (const anomaly of anomalies) {
      const { score, kind } = anomaly;
      const { line, message } = kind.first;
      const own = followed.lines.get(anomaly)?.filter((place) => place.file === file) ?? [];
      const raised = own.find((place) => place.raised > 0);
      if (own.length === 0 && !(name !== undefined && mentions(message, name))) continue;
      clear *= 1 - score * (raised ? 1 : INDIRECT);
      naming.push({
        line,
        sourceLine: (raised ?? own[0])?.line ?? 1,
        score: rounded(score),
        count: kind.count,
        text: message.slice(0, 200),
      });
    }
    return { logRisk: 1 - clear, anomalies: naming.slice(0, 5), warnings };
  };
}
