import type { FunctionFacts } from '../../../syntax/metrics';
import { functionRisk } from '../../ranking';
import { hasCode, linesIn, rangesOf, type Range } from './listing';
import type { Block, Outline } from './outline';

export const MAX_SOURCE_CHARACTERS = 120_000;

/** A class or object above this share of the budget competes member by member. */
const LARGE_SHARE = 0.25;
/** Imports, constants and fields explain every other line, and go first while they take no more than this share. */
const PREAMBLE_SHARE = 0.1;
const MAX_FIELD_CHARACTERS = 200;

export interface SliceInput {
  lines: readonly string[];
  outline: Outline;
  functions: readonly FunctionFacts[];
  /** Lines that go before any risk score: what changed, and what the detectors point at. */
  focus: readonly number[];
}

export interface Slice {
  sent: Set<number>;
  /** Ranges with code that did not fit. */
  omitted: Range[];
}

/** A declaration, with the opening and closing lines of all that it stands in. */
interface Unit extends Range {
  frame: Range[];
  isImport?: true;
}

function unitsOf(blocks: readonly Block[], frame: Range[], sizeOf: (range: Range) => number, budget: number): Unit[] {
  return blocks.flatMap((block) => {
    const parts = block.members ?? block.statements ?? [];
    const [first, last] = [parts[0], parts.at(-1)];
    if (!first || !last || sizeOf(block) <= budget * (block.members ? LARGE_SHARE : 1)) return [{ ...block, frame }];
    const around = [
      { start: block.start, end: first.start - 1 },
      { start: last.end + 1, end: block.end },
    ];
    return unitsOf(parts, [...frame, ...around], sizeOf, budget);
  });
}

/** How much each line deserves a review: the density of the riskiest function around it, and more if in focus. */
function lineWeights({ lines, functions, focus }: SliceInput): Float64Array {
  const weights = new Float64Array(lines.length + 1);
  // An inner function overwrites the one around it, whose score does not include it.
  for (const { startLine, endLine, metrics } of [...functions].sort((a, b) => a.startLine - b.startLine))
    weights.fill(functionRisk(metrics).riskDensity, startLine, endLine + 1);
  for (const line of new Set(focus)) if (line < weights.length) weights[line] = (weights[line] ?? 0) + 1;
  return weights;
}

/** Chooses what is sent of a file: all of it if it fits, else whole declarations, riskiest first. */
export function sliceSource(input: SliceInput, budget = MAX_SOURCE_CHARACTERS): Slice {
  const { lines, outline } = input;
  const all = linesIn({ start: 1, end: lines.length });
  const ends = [0];
  for (const line of lines) ends.push((ends.at(-1) ?? 0) + line.length + 1);
  const sizeOf = ({ start, end }: Range): number => (ends[end] ?? ends.at(-1) ?? 0) - (ends[start - 1] ?? 0);
  if (sizeOf({ start: 1, end: lines.length }) <= budget) return { sent: new Set(all), omitted: [] };

  const sent = new Set<number>();
  let spent = 0;
  const take = (ranges: Range[], limit = budget): boolean => {
    if (ranges.some((range) => sizeOf(range) > limit)) return false;
    const fresh = new Set(ranges.flatMap(linesIn).filter((line) => !sent.has(line) && line <= lines.length));
    const cost = [...fresh].reduce((sum, line) => sum + sizeOf({ start: line, end: line }), 0);
    if (spent + cost > limit) return false;
    for (const line of fresh) sent.add(line);
    spent += cost;
    return true;
  };
  const takeBeginning = (range: Range, frame: Range[] = []): void => {
    for (let line = range.start; line <= range.end; line++) if (!take([...frame, { start: line, end: line }])) return;
  };

  const weights = lineWeights(input);
  const units = unitsOf(outline, [], sizeOf, budget)
    .map((unit) => ({
      ...unit,
      weight: weights.subarray(unit.start, unit.end + 1).reduce((a, b) => Math.max(a, b), 0),
    }))
    .sort((a, b) => b.weight - a.weight || a.start - b.start);
  const functionLines = new Set(input.functions.map(({ line }) => line));
  const isField = (unit: Unit): boolean =>
    sizeOf(unit) <= MAX_FIELD_CHARACTERS && !linesIn(unit).some((line) => functionLines.has(line));
  const preamble = [
    ...units.filter((unit) => unit.isImport),
    ...units.filter(isField).sort((a, b) => a.start - b.start),
  ];
  for (const unit of preamble) take([unit, ...unit.frame], budget * PREAMBLE_SHARE);
  for (const unit of units) take([unit, ...unit.frame]);
  // What is left of the budget goes to code that has no seams to cut at, then to markup and loose comments.
  for (const unit of units) if (sizeOf(unit) > budget) takeBeginning(unit, unit.frame);
  const declared = new Uint8Array(lines.length + 1);
  for (const { start, end } of outline) declared.fill(1, start, end + 1);
  for (const loose of rangesOf(all.filter((line) => !declared[line]))) takeBeginning(loose);

  const omitted = rangesOf(all.filter((line) => !sent.has(line))).filter((range) => hasCode(lines, range));
  return { sent, omitted };
}
