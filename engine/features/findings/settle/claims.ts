import type { Task } from '../../../base/task';
import { lookupIn } from '../../../semantics/symbols/graph';
import type { Lookup, ModuleExports } from '../../../semantics/symbols/model';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import { patternOf } from '../catalog';
import { grade, type Finding } from '../finding';
import { withIds } from '../ids';
import type { Claim, Condition } from '../claims';
import { LEAD_LIMIT } from '../rulings';
import { Callees, type PlacedRuling } from './callees';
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
    await this.callees.prepare(
      file,
      conditions.flatMap((it) => ('callee' in it ? [it.callee] : [])),
    );
    const modules = new Map<string, string | undefined>();
    for (const condition of conditions) {
      if (condition.kind !== 'not-exported' || modules.has(condition.specifier)) continue;
      const target = this.lookup.resolveImport(file.path, condition.specifier);
      modules.set(condition.specifier, target);
      if (target !== undefined && !this.exports.has(target))
        this.exports.set(target, await this.lookup.exportsOf(target));
    }
    const findings = claims.flatMap((claim) => {
      const rulings: PlacedRuling[] = [];
      for (const condition of claim.when ?? []) {
        const ruling = this.rule(file, condition, modules);
        if (!ruling) return [];
        rulings.push(ruling);
      }
      return [findingOf(file, claim, rulings)];
    });
    return withIds(file.path, findings);
  }

  private rule(
    file: IndexedFile,
    condition: Condition,
    modules: Map<string, string | undefined>,
  ): PlacedRuling | undefined {
    if (condition.kind === 'no-global') {
      const status = this.globals.statusOf(condition.name, file.path);
      return status === 'present' ? undefined : { file: file.path, limit: status === 'absent' ? 1 : LEAD_LIMIT };
    }
    if (condition.kind !== 'not-exported') return this.callees.rule(file, condition);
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
    return { file: target, limit: isOneEntry ? LEAD_LIMIT : 1, evidence: [1, `it exports ${listed}`] };
  }
}

const MAX_NAMES = 8;

function findingOf(
  file: IndexedFile,
  claim: Claim,
  rulings: readonly PlacedRuling[],
): Omit<Finding, 'id'> & { anchor: string } {
  const { detector, line, column, endColumn, anchor, cause } = claim;
  const limit = Math.min(file.summary?.error ? LEAD_LIMIT : 1, ...rulings.map((ruling) => ruling.limit));
  const evidence = [
    ...(claim.evidence ?? []).map(([at, note]) => ({ file: file.path, line: at, note })),
    ...rulings.flatMap((ruling) =>
      ruling.evidence ? [{ file: ruling.file, line: ruling.evidence[0], note: ruling.evidence[1] }] : [],
    ),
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
    cause,
    anchor,
  };
}
