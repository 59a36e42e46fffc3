import type { ScoredKind } from '../digest';
import { parseStack, type LoggedFrame, type Stack } from '../events/stack';
import type { Kind } from '../kinds/kind';
import type { FailingLine, SourceFrame } from '../report';
import type { FrameLocator, Placement } from './locator';

export interface PlacedStack {
  frames: SourceFrame[];
  causeFrames: SourceFrame[];
  /** With a deployed commit, the places in that version. */
  asDeployed: { frames: SourceFrame[]; causeFrames: SourceFrame[] };
  /** Each as it was logged, with the reason. */
  unresolved: string[];
  omitted: number;
}

/** The stack of a kind's first event, if it passes through an installed copy of one of the project's own packages. */
export function installedStack({ first: { body } }: Kind, locator: () => FrameLocator): string | undefined {
  const own = body.includes('node_modules') ? locator().asOwn(body) : body;
  return own === body ? undefined : JSON.stringify(parseStack(own));
}

export async function placeStack(json: string | undefined, locator: () => FrameLocator): Promise<PlacedStack> {
  const { frames = [], causeFrames = [], omitted = 0 } = JSON.parse(json ?? '{}') as Partial<Stack>;
  const unresolved = new Set<string>();
  const placements = new Map<LoggedFrame, Placement>();
  for (const one of [...frames, ...causeFrames]) placements.set(one, await locator().place(one));
  // A bundle holds packages too, so its own lines are given only where no frame was found in the source.
  const inSource = [...placements.values()].some(({ frame }) => frame);
  const asDeployed: PlacedStack['asDeployed'] = { frames: [], causeFrames: [] };
  const place = (logged: LoggedFrame[], earlier: SourceFrame[]): SourceFrame[] => {
    const placed: SourceFrame[] = [];
    for (const one of logged) {
      const { problem, deployedAt, built, frame = inSource ? undefined : built } = placements.get(one) ?? {};
      if (deployedAt) earlier.push(deployedAt);
      const previous = placed.at(-1);
      // A compiled async function has two frames for one of the source.
      if (frame && !(frame.approximate && previous?.file === frame.file && previous.line === frame.line))
        placed.push(frame);
      if (problem && !frame) unresolved.add(`${one.path.slice(-120)}:${one.line} (${problem})`);
    }
    return placed;
  };
  return {
    frames: place(frames, asDeployed.frames),
    causeFrames: place(causeFrames, asDeployed.causeFrames),
    asDeployed,
    unresolved: [...unresolved],
    omitted,
  };
}

/** The lines of source in the stacks of one kind of event. */
export async function linesOf({ kind, score }: ScoredKind, locator: () => FrameLocator): Promise<FailingLine[]> {
  const lines = new Map<string, FailingLine>();
  const installed = installedStack(kind, locator);
  const stacks = installed === undefined ? [...(kind.stacks ?? [])] : [[installed, 1] as const];
  // Stacks past the limit were not kept, but all of a kind share their innermost frame.
  let unkept = kind.count - stacks.reduce((sum, [, count]) => sum + count, 0);
  for (const [json, count] of stacks) {
    const { frames, causeFrames } = await placeStack(json, locator);
    const counted = new Set<string>();
    for (const frame of [...frames.slice(0, 1), ...causeFrames, ...frames]) {
      const { file, line, approximate } = frame;
      const key = `${file}:${line}`;
      if (counted.has(key)) continue;
      counted.add(key);
      const known = lines.get(key) ?? {
        file,
        line,
        count: 0,
        raised: 0,
        score,
        logLine: kind.first.line,
        text: kind.first.message.slice(0, 200),
        approximate,
      };
      known.count += count + unkept;
      if (frame === frames[0] || frame === causeFrames[0]) known.raised += count + unkept;
      unkept = 0;
      lines.set(key, known);
    }
  }
  return [...lines.values()];
}

/** Sums the lines of several kinds, given worst first. */
export function sumLines(lines: readonly FailingLine[]): FailingLine[] {
  const sums = new Map<string, FailingLine>();
  for (const line of lines) {
    const sum = sums.get(`${line.file}:${line.line}`);
    if (!sum) sums.set(`${line.file}:${line.line}`, { ...line });
    else Object.assign(sum, { count: sum.count + line.count, raised: sum.raised + line.raised });
  }
  return [...sums.values()];
}
