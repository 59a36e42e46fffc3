import { badArgument, InputError } from '../../../base/errors';
import type { Task } from '../../../base/task';
import { diffTexts, oldLineNumbers } from '../../../git/line-diff';
import { commitOf, resolveBase } from '../../../git/refs';
import type { Snapshot } from '../../../store/snapshot';
import type { Workspace } from '../../../store/workspace';
import { changesSince, snapshotAtBase, type ChangedFile } from '../../changes';
import { gitFor } from '../../ranking';
import type { SourceFrame } from '../report';
import type { Outline, Placement } from './locator';

const lineCount = (text: string): number => text.split('\n').length;
const squeezed = (line = ''): string => line.replace(/\s+/g, '');
const wordsOf = (line = ''): Set<string> => new Set(line.match(/[\w$]+/g));

function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared || 1);
}

/** A shorter line, such as `return total;`, may stand anywhere by chance. */
const MIN_MOVED_LENGTH = 16;

/** The project as it was deployed, and the way from its lines to today's. */
export class Deployed {
  /** By the path that a file had then. */
  private readonly changes: Map<string, ChangedFile>;
  private readonly origins = new Map<ChangedFile, number[]>();

  private constructor(
    readonly commit: string,
    readonly snapshot: Snapshot,
    files: readonly ChangedFile[],
  ) {
    this.changes = new Map(files.map((file) => [file.from ?? file.file, file]));
  }

  static async at(ref: string, today: Snapshot, workspace: Workspace, task: Task): Promise<Deployed> {
    const git = gitFor(workspace, today.root, task);
    try {
      await resolveBase(git, ref);
    } catch (error) {
      if (!(error instanceof InputError) || error.problem.parameter !== 'base') throw error;
      throw new InputError({ ...error.problem, parameter: 'commit' });
    }
    // As a base, a branch would mean the point where HEAD left it. What was deployed is its tip.
    const commit = await commitOf(git, ref);
    if (commit === undefined) throw badArgument('commit', 'The repository has no commits yet.');
    const changes = await changesSince(workspace, today, commit, task);
    return new Deployed(commit, snapshotAtBase(today, changes), changes.files);
  }

  /** Where a frame of the deployed version stands today. `outline` is of its file as it was. */
  carry(frame: SourceFrame, outline: Outline | undefined): Placement {
    const deployedAt = { file: frame.file, line: frame.line };
    const change = this.changes.get(frame.file);
    if (!change) return { frame, deployedAt };
    const { file, before, after } = change;
    if (before === undefined) return { frame: { ...frame, approximate: true } };
    const [old, now] = [before.split('\n'), after?.split('\n') ?? []];
    const origins = this.originsOf(change);
    const kept = origins.indexOf(frame.line) + 1;
    const at = (place: { file: string; line: number }, extra: Partial<SourceFrame>): Placement => {
      const moved = place.file !== frame.file || place.line !== frame.line;
      return { frame: { ...frame, ...place, deployedAt: moved ? deployedAt : undefined, ...extra }, deployedAt };
    };
    if (kept > 0) {
      const around = outline?.functions.findLast(
        ({ startLine, endLine }) => startLine <= frame.line && frame.line <= endLine,
      );
      const start = kept - 1 - (frame.line - (around?.startLine ?? frame.line));
      const same = old
        .slice((around?.startLine ?? frame.line) - 1, around?.endLine ?? frame.line)
        .every((line, i) => squeezed(line) === squeezed(now[start + i]));
      return at({ file, line: kept }, { changed: same ? undefined : 'function' });
    }
    const moved = this.movedTo(old[frame.line - 1], change);
    if (moved) return at(moved, { column: undefined, changed: 'function' });
    if (after === undefined) return { problem: `${frame.file} has since been deleted` };
    // The line was rewritten or removed: take the likest of those that stand in its place.
    const from = origins.findLastIndex((line) => line > 0 && line < frame.line) + 1;
    const words = wordsOf(old[frame.line - 1]);
    let best = { line: Math.min(from + 1, lineCount(after.trimEnd())), score: 0 };
    for (let i = from; origins[i] === 0; i++) {
      const score = likeness(words, wordsOf(now[i]));
      if (score > best.score) best = { line: i + 1, score };
    }
    const unsure = best.score < 0.5 || frame.approximate;
    return at({ file, line: best.line }, { column: undefined, changed: 'line', approximate: unsure || undefined });
  }

  /** For each of today's lines, the line it had then, or 0. Indentation and spacing do not count. */
  private originsOf(change: ChangedFile): number[] {
    const [before = '', after = ''] = [change.before, change.after].map((text = '') => text.replace(/[ \t]+/g, ''));
    const origins =
      this.origins.get(change) ?? (after === '' ? [] : oldLineNumbers(diffTexts(before, after, 0), lineCount(after)));
    this.origins.set(change, origins);
    return origins;
  }

  /** The one new line with this text, in its own file or else in any that changed. */
  private movedTo(text: string | undefined, own: ChangedFile): { file: string; line: number } | undefined {
    const wanted = squeezed(text);
    if (text === undefined || wanted.length < MIN_MOVED_LENGTH) return undefined;
    const placesIn = (change: ChangedFile): { file: string; line: number }[] =>
      change.after?.includes(text.trim())
        ? change.after
            .split('\n')
            .flatMap((line, i) =>
              squeezed(line) === wanted && !this.originsOf(change)[i] ? [{ file: change.file, line: i + 1 }] : [],
            )
        : [];
    const near = placesIn(own);
    const places = near.length > 0 ? near : [...this.changes.values()].flatMap(placesIn);
    return places.length === 1 ? places[0] : undefined;
  }
}
