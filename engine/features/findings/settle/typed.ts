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
import type { Ruling } from '../rulings';

/** The compiler's part in settling: it vetoes findings, and says what the functions of installed packages return. */

export const CHECKER_STATES = ['used', 'partial', 'not-installed', 'off'] as const;

export interface CheckerUse {
  /** `used` also where no claim needed it. With `partial` it stopped early, and `warning` says why. */
  state: (typeof CHECKER_STATES)[number];
  warning?: string;
}

/** What one claim needs to know. A `veto` is about a claim that holds, and any other about the one condition that does not. */
export interface Doubt {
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

/** What is worth asking about a file's claims. `isOpen` tells a callee that nothing has described. */
export function doubtsAbout(
  file: IndexedFile,
  claims: readonly Claim[],
  rulings: TypedRulings,
  isOpen: (condition: Condition) => boolean,
): Doubt[] {
  const dialect = dialectOf(file.path);
  if (!dialect || isMarkup(dialect)) return [];
  return claims.flatMap((claim) => {
    const conditions = claim.score >= ACTIONABLE_SCORE ? (claim.when ?? []) : [];
    const failed = conditions.filter((condition) => !rulings.get(condition));
    // In TypeScript, the project's own build already refuses most of what the types would show.
    const isNews = (it: Condition): boolean => dialect === 'js' || ('compiles' in it && it.compiles === true);
    const asked =
      failed.length === 0
        ? conditions.filter((it) => it.kind !== 'nullable')
        : failed.filter((it) => failed.length === 1 && isNews(it) && isOpen(it));
    return asked.flatMap((condition) => {
      const question = questionOn(claim, condition);
      return question ? { claim, condition, question, veto: failed.length === 0 } : [];
    });
  });
}

function ruleOnFact(file: IndexedFile, { claim, condition, veto }: Doubt, fact: TypeFact): [Condition, Ruling | undefined][] {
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
  return supplied(`the package's types say that it can give ${fact.nullable}`, isMiss ? 1 : 0.5);
}

function hasPackages(snapshot: Snapshot, files: readonly IndexedFile[]): boolean {
  const folders = new Set(files.flatMap((file) => [...ancestors(path.dirname(path.resolve(snapshot.root, file.path)))]));
  return [...folders].some((folder) => fs.existsSync(path.join(folder, 'node_modules')));
}

/** Asks the compiler, vetoes first. Nothing that it says is cached, as packages change without the source changing. */
export async function askChecker(
  snapshot: Snapshot,
  files: readonly IndexedFile[],
  doubts: ReadonlyMap<IndexedFile, readonly Doubt[]>,
  checker: TypeChecker,
  task: Task,
): Promise<CheckerUse & { rulings: Map<IndexedFile, TypedRulings> }> {
  const rulings = new Map<IndexedFile, TypedRulings>();
  if (!hasPackages(snapshot, files)) return { state: 'not-installed', rulings };
  const vetoes = (each: readonly Doubt[]): number => Number(each.some(({ veto }) => veto));
  const asked = [...doubts].sort(([, a], [, b]) => vetoes(b) - vetoes(a));
  if (asked.length === 0) return { state: 'used', rulings };
  const byPath = new Map(asked.map((entry) => [path.resolve(snapshot.root, entry[0].path), entry]));
  const questions = Object.fromEntries([...byPath].map(([file, [, each]]) => [file, each.map((it) => it.question)]));
  const result = await checker.check({ files: [...byPath.keys()], questions, timeoutMs: TIME_LIMIT_MS }, task);
  for (const { file: absolute, facts } of result.files) {
    const [file, each = []] = byPath.get(absolute) ?? [];
    if (file && facts) rulings.set(file, new Map(each.flatMap((doubt, i) => ruleOnFact(file, doubt, facts[i] ?? {}))));
  }
  const missed = asked.length - rulings.size;
  if (missed === 0) return { state: 'used', rulings };
  const cause = result.failure ?? `It ${result.files.find(({ skipped }) => skipped)?.skipped ?? 'gave no answer'}.`;
  const warning = `The findings of ${plural(missed, 'file')} were settled without the types of installed packages. ${cause}`;
  return { state: 'partial', warning, rulings };
}
