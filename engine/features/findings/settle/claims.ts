import type { Task } from '../../../base/task';
import { lookupIn } from '../../../semantics/symbols/graph';
import type { Lookup, ModuleExports } from '../../../semantics/symbols/model';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import { patternOf } from '../catalog';
import { grade, type Finding } from '../finding';
import { withIds } from '../ids';
import type { CalleeCondition, Claim, Condition } from '../claims';
import { LEAD_LIMIT, type Ruling } from '../rulings';
import { Callees } from './callees';
import { doubtResolutions } from './doubt';
import { ProjectGlobals } from './globals';

/** All that findings are made from. A caller that loads layers of its own should add these, to save a parse. */
export const FINDING_LAYERS = ['imports', 'symbols', 'summaries', 'claims'] as const;

/** No detector needs to run on a file that a claim only depends on. */
const WITNESS_LAYERS = ['symbols', 'summaries'] as const;

const globalsOf = (snapshot: Snapshot): ProjectGlobals => new ProjectGlobals(snapshot);

/** Turns a file's claims into findings, by looking at the other files that they depend on and at no more. */
export class ClaimSettler {
  private readonly lookup: Lookup;
  private readonly callees: Callees;
  private readonly globals: ProjectGlobals;
  private readonly exports = new Map<string, ModuleExports | undefined>();

  constructor(
    snapshot: Snapshot,
    private readonly task: Task,
  ) {
    this.lookup = lookupIn(snapshot, task);
    this.callees = new Callees(snapshot, this.lookup, WITNESS_LAYERS, task);
    this.globals = snapshot.derived.get(globalsOf);
  }

  async settle(file: IndexedFile, claims: readonly Claim[]): Promise<Finding[]> {
    const conditions = claims.flatMap(({ when }) => when ?? []);
    await this.globals.prepare(
      conditions.flatMap((it) => (it.kind === 'no-global' ? [it.name] : [])),
      WITNESS_LAYERS,
      this.task,
    );
    const onCallees = conditions.filter((it) => 'callee' in it);
    const ruled = await this.callees.rule(file.path, onCallees);
    const callees = new Map<Condition, Ruling | undefined>(onCallees.map((it, index) => [it, ruled[index]]));
    const modules = new Map<string, string | undefined>();
    for (const condition of conditions) {
      if (condition.kind !== 'not-exported' || modules.has(condition.specifier)) continue;
      const target = this.lookup.resolveImport(file.path, condition.specifier);
      modules.set(condition.specifier, target);
      if (target !== undefined && !this.exports.has(target))
        this.exports.set(target, await this.lookup.exportsOf(target));
    }
    const upheld = claims.flatMap((claim) => {
      const rulings: Ruling[] = [];
      for (const condition of claim.when ?? []) {
        const ruling = 'callee' in condition ? callees.get(condition) : this.rule(file, condition, modules);
        if (!ruling) return [];
        rulings.push(ruling);
      }
      return [{ claim, rulings }];
    });
    const findings = doubtResolutions(upheld).map(({ claim, rulings }) => findingOf(file, claim, rulings));
    return withIds(file.path, findings);
  }

  private rule(
    file: IndexedFile,
    condition: Exclude<Condition, CalleeCondition>,
    modules: Map<string, string | undefined>,
  ): Ruling | undefined {
    if (condition.kind === 'no-global') {
      const status = this.globals.statusOf(condition.name, file.path);
      return status === 'present' ? undefined : { limit: status === 'absent' ? 1 : LEAD_LIMIT };
    }
    const target = modules.get(condition.specifier);
    const exported = target === undefined ? undefined : this.exports.get(target);
    if (target === undefined || !exported?.complete || exported.names.has(condition.name)) return undefined;
    // A component's compiler adds exports, a declaration file may lag behind its code, and CommonJS is its own default.
    if (/\.(?:vue|svelte|d\.[cm]?ts)$/.test(target) || (exported.commonjs && condition.name === 'default'))
      return undefined;
    // A hand-written `.mjs` entry imports what the compiler will make of the source, which may be CommonJS.
    if (condition.name === 'default' && file.path.endsWith('.mjs') && target.endsWith('.ts')) return undefined;
    if (exported.names.size === 0) return undefined;
    // A compiler may make the default export the whole of what `require` gives.
    if (condition.via === 'require' && !exported.commonjs && exported.names.has('default')) return undefined;
    const names = [...exported.names.keys()].sort();
    const listed =
      names.slice(0, MAX_NAMES).join(', ') + (names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '');
    // A package with an entry for each module system may be loaded through the other one.
    const isOneEntry = !condition.specifier.startsWith('.') && /\.[cm]js$/.test(target);
    return { limit: isOneEntry ? LEAD_LIMIT : 1, evidence: [{ file: target, line: 1, note: `it exports ${listed}` }] };
  }
}

const MAX_NAMES = 8;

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
    pattern: patternOf(detector),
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
