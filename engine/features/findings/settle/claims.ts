import type { Task } from '../../../base/task';
import { lookupIn, moduleSourceOf } from '../../../semantics/symbols/graph';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import { patternOf } from '../catalog';
import { grade, type Finding } from '../finding';
import { withIds } from '../ids';
import type { Claim, Condition, ProjectCondition } from '../claims';
import { LEAD_LIMIT, type Ruling } from '../rulings';
import { CalleeCache } from './callee-cache';
import { doubtResolutions } from './doubt';
import { ProjectFacts } from './facts';
import { LoggedProject, ReadLog } from './read-log';
import type { TypedRulings, TypedSettling } from './typed';

/** All that findings are made from. A caller that loads layers of its own should add these, to save a parse. */
export const FINDING_LAYERS = ['imports', 'symbols', 'summaries', 'claims'] as const;

/** No detector needs to run on a file that a claim only depends on. */
const WITNESS_LAYERS = ['symbols', 'summaries'] as const;

/** What a file's findings rest on, apart from the settings and how specifiers resolve. */
export interface Basis {
  /** The files whose facts were read. */
  paths: Set<string>;
  /** The globals and members that were looked for in all files. */
  names: string[];
  /** The file's importers were asked. */
  callers: boolean;
}

/** Turns a file's claims into findings, by looking at the other files that they depend on and at no more. */
export class ClaimSettler {
  private readonly log = new ReadLog();
  private readonly callees: CalleeCache;
  private readonly facts: ProjectFacts;

  constructor(
    snapshot: Snapshot,
    task: Task,
    private readonly types?: TypedSettling,
    private readonly onSettled?: (file: IndexedFile, basis: Basis) => void,
  ) {
    const lookup = lookupIn(snapshot, task, new LoggedProject(moduleSourceOf(snapshot), this.log));
    this.callees = new CalleeCache(snapshot, lookup, WITNESS_LAYERS, task, this.log);
    this.facts = new ProjectFacts(snapshot, lookup, WITNESS_LAYERS, task, this.log);
  }

  async settle(file: IndexedFile, claims: readonly Claim[], typed?: TypedRulings): Promise<Finding[]> {
    const conditions = claims.flatMap(({ when }) => when ?? []);
    const onCallees = conditions.filter((it) => 'callee' in it);
    const onProject = conditions.filter((it): it is ProjectCondition => !('callee' in it));
    const answers = [...(await this.callees.rule(file.path, onCallees)), ...(await this.facts.rule(file, onProject))];
    const paths = this.log.take().add(file.path);
    const names = this.facts.takeSearched();
    this.onSettled?.(file, {
      paths,
      names,
      callers: onProject.some(({ kind }) => kind === 'uncaught'),
    });
    const ruled = new Map<Condition, Ruling | undefined>(
      [...onCallees, ...onProject].map((it, index) => [it, answers[index]]),
    );
    if (typed) for (const [condition, ruling] of typed) ruled.set(condition, ruling);
    else this.types?.note(file, claims, ruled);
    const upheld = claims.flatMap((claim) => {
      const rulings: Ruling[] = [];
      for (const condition of claim.when ?? []) {
        const ruling = ruled.get(condition);
        if (!ruling) return [];
        rulings.push(ruling);
      }
      return [{ claim, rulings }];
    });
    const findings = doubtResolutions(upheld).map(({ claim, rulings }) => findingOf(file, claim, rulings));
    return withIds(file.path, findings);
  }
}

function findingOf(
  file: IndexedFile,
  claim: Claim,
  rulings: readonly Ruling[],
): Omit<Finding, 'id'> & { anchor: string } {
  const { detector, line, column, endColumn, anchor } = claim;
  const limit = Math.min(file.summary?.error ? LEAD_LIMIT : 1, ...rulings.map((ruling) => ruling.limit));
  const evidence = [
    ...(claim.evidence ?? []).map(([at, note]) => ({ file: file.path, line: at, note })),
    ...rulings.flatMap((ruling) => ruling.evidence ?? []),
  ];
  const reason = [claim.reason, ...rulings.flatMap(({ ending }) => ending ?? [])].join(' ');
  return {
    detector,
    // Nothing shows that a contradiction can fail, so it has none of the patterns of a failure.
    pattern: claim.tier === 'contradiction' ? 'logic_error' : patternOf(detector),
    line,
    column,
    endColumn,
    ...grade(claim.score, claim.tier, limit),
    reason,
    evidence,
    cause: claim.cause ?? rulings.find(({ cause }) => cause)?.cause,
    anchor,
  };
}
