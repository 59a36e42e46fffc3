// How well the order of functions foretold where the following year's fixes fell.
import { functionRisk } from '../../../engine/features/ranking';
import type { Snapshot } from '../../../engine/store/snapshot';
import type { FunctionFacts } from '../../../engine/syntax/metrics';
import { scoreUnits, shuffled, sum, type Scores, type Unit } from './scoring';

/** For each fix, the lines that it changed. 12.5 is an insertion after line 12. */
type Labels = Record<string, { fixRanges?: { ranges: [number, number][] }[] }>;

interface LabelledFunction extends Unit {
  file: string;
  facts: FunctionFacts;
}

const ORDERS: Record<string, (unit: LabelledFunction) => number> = {
  Random: () => 0,
  'Longest first': ({ lines }) => lines,
  riskScore: ({ facts }) => functionRisk(facts.metrics).riskScore,
  riskDensity: ({ facts }) => functionRisk(facts.metrics).riskDensity,
};

/** A fix counts once for each function that is the innermost around one of its lines. */
function labelledIn(file: string, functions: FunctionFacts[], { fixRanges = [] }: Labels[string]): LabelledFunction[] {
  const touched = fixRanges.map(({ ranges }) => {
    const lines = ranges.flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, i) => from + i));
    return new Set(
      lines.map((line) => functions.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine)),
    );
  });
  return functions.map((facts) => ({
    file,
    facts,
    lines: facts.metrics.lines,
    fixes: touched.filter((owners) => owners.has(facts)).length,
  }));
}

/** For each order, its scores over the whole project, and how often a fixed file's first function is one that was fixed. */
export async function scoreFunctions(
  snapshot: Snapshot,
  labels: Labels,
): Promise<Record<string, Scores & { first: number }>> {
  const files = Object.keys(labels).flatMap((file) => snapshot.files.get(file) ?? []);
  await snapshot.load(files, ['functions']);
  const all = files.flatMap((file) => labelledIn(file.path, file.facts('functions') ?? [], labels[file.path] ?? {}));
  const mixed = shuffled(all.map((_, i) => i)).flatMap((i) => all[i] ?? []);
  return Object.fromEntries(
    Object.entries(ORDERS).map(([name, key]) => {
      const ordered = mixed.toSorted((a, b) => key(b) - key(a));
      const byFile = new Map<string, LabelledFunction[]>();
      for (const unit of ordered) byFile.set(unit.file, [...(byFile.get(unit.file) ?? []), unit]);
      const fixed = [...byFile.values()].filter((units) => units.length > 1 && units.some(({ fixes }) => fixes > 0));
      return [
        name,
        { ...scoreUnits(ordered), first: sum(fixed.map(([top]) => Number(Boolean(top?.fixes)))) / fixed.length },
      ];
    }),
  );
}
