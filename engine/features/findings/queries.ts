import { InputError } from '../../base/errors';
import { absolutePath, isInside } from '../../base/paths';
import type { Task } from '../../base/task';
import type { Layer } from '../../store/layer';
import type { Located, Workspace } from '../../store/workspace';
import {
  fileRisk,
  functionRisk,
  rounded,
  shortReason,
  shownAs,
  signalsOf,
  worded,
  describeSyntaxError,
} from '../ranking';
import { FINDING_LAYERS } from './settle/findings';

export interface OpenFile {
  /** Absolute. */
  file: string;
  /** Only this file's text has changed since the last question, so the disk need not be walked. */
  reuseListing?: boolean;
}

export interface FunctionRow {
  /** Top-level code is "top level", at the line of its riskiest piece. */
  name: string;
  line: number;
  endLine: number;
  score: number;
  word: string;
  reason: string;
  reasons: string[];
}

export interface FileMarks {
  score: number;
  reasons: string[];
  /** The rest of the reply then tells of what could be read in spite of it. */
  parseError?: string;
  /** Riskiest first. */
  functions: FunctionRow[];
  omittedFunctions: number;
}

/** A stray file may lie in a home folder, which is not worth walking for its marks. */
const MAX_FILES_AROUND_STRAY = 5000;

export function locateOpenFile({ file, reuseListing }: OpenFile, workspace: Workspace): Located {
  const stray = !workspace.roots.some((root) => isInside(root, absolutePath(file)));
  return workspace.locate(file, undefined, { reuseListing, maxFiles: stray ? MAX_FILES_AROUND_STRAY : undefined });
}

/** `beforeFindings` makes the one parse serve the `fileFindings` that follows. */
export async function fileMarks(
  input: OpenFile & { threshold: number; limit: number; beforeFindings?: boolean },
  workspace: Workspace,
  task: Task,
): Promise<FileMarks> {
  const { snapshot, file } = locateOpenFile(input, workspace);
  const layers: Layer[] = input.beforeFindings ? ['functions', ...FINDING_LAYERS] : ['functions'];
  await snapshot.load([file], layers, task);
  const functions = file.facts('functions');
  if (!file.summary || !functions) throw new InputError(`${file.path} ${file.problemWith('functions')}.`);
  const { metrics, error } = file.summary;
  const risky = functions
    .map((facts) => ({ facts, density: functionRisk(facts.metrics).riskDensity }))
    .filter(({ density }) => rounded(density) >= input.threshold)
    .sort((a, b) => b.density - a.density || a.facts.line - b.facts.line);
  return {
    score: rounded(fileRisk(metrics).riskDensity),
    reasons: signalsOf(metrics),
    parseError: error && describeSyntaxError(error),
    functions: risky.slice(0, input.limit).map(({ facts, density }) => ({
      ...shownAs(facts),
      endLine: facts.endLine,
      ...worded(density),
      reason: shortReason(facts.metrics),
      reasons: signalsOf(facts.metrics),
    })),
    omittedFunctions: Math.max(0, risky.length - input.limit),
  };
}
