import fs from 'node:fs';
import path from 'node:path';
import { ancestors } from '../../../base/paths';
import { plural } from '../../../base/plural';
import type { Task } from '../../../base/task';
import { dialectOf, isMarkup } from '../../../project/dialect';
import type { TypeChecker, TypeFact, TypeQuestion } from '../../../semantics/types/checker';
import type { IndexedFile } from '../../../store/indexed-file';
import type { Snapshot } from '../../../store/snapshot';
import { patternOf } from '../catalog';
import type { Claim, Condition } from '../claims';
import { ACTIONABLE_SCORE } from '../finding';
import { LEAD_LIMIT, type Ruling } from '../rulings';

/** The compiler's part in settling: it vetoes findings, and says what the functions of installed packages return. */

export const CHECKER_STATES = ['used', 'partial', 'not-installed', 'off'] as const;

/** What one claim needs to know. A `veto` is about a claim that holds, and any other about the one condition that does not. */
interface Doubt {
  claim: Claim;
  condition: Condition;
  question: TypeQuestion;
  veto: boolean;
}

/** Rulings that replace those made without types. Undefined says that the condition does not hold. */
export type TypedRulings = ReadonlyMap<Condition, Ruling | undefined>;

const TIME_LIMIT_MS = 30_000;

function questionOn(claim: Claim, condition: Condition): TypeQuestion | undefined {
  if (!('callee' in condition))
    return patternOf(claim.detector) === 'undefined_name' ? { line: claim.line, column: claim.column } : undefined;
  const { kind, callee } = condition;
  return (kind === 'promise' || kind === 'nullable') && typeof callee !== 'number' ? { callee: callee[0] } : undefined;
}

function ruleOnFact(
  file: IndexedFile,
  { claim, condition, veto }: Doubt,
  fact: TypeFact,
): [Condition, Ruling | undefined][] {
  if (veto) return fact.declared || fact.promise === false ? [[condition, undefined]] : [];
  if (!fact.installed || !('callee' in condition)) return [];
  const supplied = (note: string, limit: number): [Condition, Ruling][] => [
    [condition, { limit, evidence: [{ file: file.path, line: claim.line, note }] }],
  ];
  if (condition.kind === 'promise')
    return fact.promise ? supplied("the package's types say that it returns a promise", 1) : [];
  if (condition.kind !== 'nullable' || !fact.nullable || (condition.only ?? fact.nullable) !== fact.nullable) return [];
  if (fact.promise !== false && !condition.awaited) return [];
  // A type does not say when the value is missing. An awaited null is nearly always a record that was not found.
  const isMiss = fact.promise && fact.nullable === 'null';
  return supplied(`the package's types say that it can give ${fact.nullable}`, isMiss ? 1 : LEAD_LIMIT);
}

/** Without installed packages, the compiler knows no more than the summaries do. */
export function hasPackages(snapshot: Snapshot, files: readonly IndexedFile[]): boolean {
  const folders = new Set(
    files.flatMap((file) => [...ancestors(path.dirname(path.resolve(snapshot.root, file.path)))]),
  );
  return [...folders].some((folder) => fs.existsSync(path.join(folder, 'node_modules')));
}

/** One run's use of the compiler. Nothing that it says is cached, as packages change without the source changing. */
export class TypedSettling {
  /** `used` also where no claim needed it. With `partial` it stopped early, and `warning` says why. */
  state: 'used' | 'partial' = 'used';
  warning?: string;
  private readonly doubts = new Map<IndexedFile, Doubt[]>();

  constructor(
    private readonly checker: TypeChecker,
    /** Off where findings are compared with those of a commit, whose packages are not installed. */
    private readonly supplies: boolean,
  ) {}

  /** Notes what is worth asking about a file's claims, given how their conditions were ruled on without types. */
  note(file: IndexedFile, claims: readonly Claim[], rulings: TypedRulings): void {
    const dialect = dialectOf(file.path);
    if (!dialect || isMarkup(dialect)) return;
    // In TypeScript, the project's own build already refuses most of what the types would show.
    const isNews = (it: Condition): boolean => this.supplies && 'callee' in it && (dialect === 'js' || !!it.compiles);
    const doubts = claims.flatMap((claim) => {
      const conditions = claim.score >= ACTIONABLE_SCORE ? (claim.when ?? []) : [];
      const failed = conditions.filter((condition) => !rulings.get(condition));
      const veto = failed.length === 0;
      const asked = veto
        ? conditions.filter((it) => it.kind !== 'nullable')
        : failed.length === 1
          ? failed.filter(isNews)
          : [];
      return asked.flatMap((condition) => {
        const question = questionOn(claim, condition);
        return question ? { claim, condition, question, veto } : [];
      });
    });
    if (doubts.length > 0) this.doubts.set(file, doubts);
  }

  hasDoubts(file: IndexedFile): boolean {
    return this.doubts.has(file);
  }

  /** The rulings that the types change, by file. Vetoes are asked first. */
  async ask(snapshot: Snapshot, task: Task): Promise<Map<IndexedFile, TypedRulings>> {
    const rulings = new Map<IndexedFile, TypedRulings>();
    if (this.doubts.size === 0) return rulings;
    const vetoes = (each: readonly Doubt[]): number => Number(each.some(({ veto }) => veto));
    const asked = [...this.doubts].sort(([, a], [, b]) => vetoes(b) - vetoes(a));
    const byPath = new Map(asked.map((entry) => [path.resolve(snapshot.root, entry[0].path), entry]));
    const questions = Object.fromEntries([...byPath].map(([file, [, each]]) => [file, each.map((it) => it.question)]));
    const result = await this.checker.check({ files: [...byPath.keys()], questions, timeoutMs: TIME_LIMIT_MS }, task);
    for (const { file: absolute, facts } of result.files) {
      const [file, each = []] = byPath.get(absolute) ?? [];
      if (file && facts) rulings.set(file, new Map(each.flatMap((it, i) => ruleOnFact(file, it, facts[i] ?? {}))));
    }
    if (rulings.size < asked.length) {
      const cause = result.failure ?? `One ${result.files.find(({ skipped }) => skipped)?.skipped ?? 'got no answer'}.`;
      this.state = 'partial';
      this.warning = `${plural(asked.length - rulings.size, 'file')} had to be settled without the types of installed packages. ${cause}`;
    }
    return new Map([...rulings].filter(([, changed]) => changed.size > 0));
  }
}
