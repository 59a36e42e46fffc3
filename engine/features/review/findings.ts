import path from 'node:path';
import { z } from 'zod';
import { grade, PATTERNS, TIERS, withIds } from '../findings';
import { quoteFinder, rowsIn, UNVERIFIED, type Excerpt } from '../predict';
import { rounded } from '../ranking';
import type { Answer } from './answer';
import type { Detected, Plan } from './plan';
import type { Part } from './prompt';

const place = z.object({ file: z.string(), line: z.number() });

export const reviewFindingSchema = z.object({
  id: z.string(),
  tier: z.enum(TIERS),
  file: z.string(),
  line: z.number(),
  pattern: z.enum(PATTERNS),
  score: z.number(),
  actionable: z.boolean(),
  reason: z.string(),
  origin: z.enum(['model', 'detector']),
  detector: z.string().optional(),
  alsoAt: z.array(place).describe('Other places with the same cause.'),
});

export type ReviewFinding = z.infer<typeof reviewFindingSchema>;
export type CheckedClaim = Omit<ReviewFinding, 'id'> & { introduced: boolean };

/** Corrects each finding's place by its quote. One whose quote is nowhere in what was sent stays below the gate. */
export function checkQuotes(answer: Answer, part: Part, lookedUp: readonly Excerpt[], plan: Plan): CheckedClaim[] {
  const listings = [
    ...part.diffs.map(({ file, rows }) => ({ file, listing: rows.join('\n') })),
    ...part.related,
    ...lookedUp,
  ];
  const finders = listings.map(({ file, listing }) => ({ file, find: quoteFinder(rowsIn(listing)) }));
  const isKnown = (file: string): boolean => plan.diffs.has(file) || plan.source.files.paths.has(file);
  return answer.findings.map((claim) => {
    const named = path.posix.normalize(claim.file);
    const cited = Math.max(1, Math.round(claim.line ?? 1));
    const cost = ({ file, line }: { file: string; line: number }): number =>
      Math.abs(line - cited) + (file === named ? 0 : 1e9);
    const [found] = finders
      .flatMap(({ file, find }) => [find(claim.quote, cited) ?? []].flat().map((line) => ({ file, line })))
      .sort((a, b) => cost(a) - cost(b));
    // A path that the model made up must not become a link or an annotation.
    const { file, line } =
      found ?? (isKnown(named) ? { file: named, line: cited } : { file: part.diffs[0]?.file ?? '', line: 1 });
    return {
      file,
      line,
      pattern: claim.pattern,
      ...grade(rounded(claim.score), undefined, found ? 1 : UNVERIFIED.score),
      reason: found ? claim.reason : `${claim.reason} (${UNVERIFIED.reason})`,
      origin: 'model',
      alsoAt: claim.alsoAt.filter((other) => isKnown(other.file) && (other.file !== file || other.line !== line)),
      introduced: claim.introduced ?? plan.diffs.get(file)?.touched.has(line) ?? false,
    };
  });
}

function fromDetectors(findings: readonly Detected[]): ReviewFinding[] {
  const byCause = new Map<string, ReviewFinding>();
  for (const { id, tier, file, line, pattern, score, actionable, reason, detector, cause = id } of findings) {
    const first = byCause.get(cause);
    if (first) first.alsoAt.push({ file, line });
    else
      byCause.set(cause, {
        id,
        tier,
        file,
        line,
        pattern,
        score: rounded(score),
        actionable,
        reason,
        origin: 'detector',
        detector,
        alsoAt: [],
      });
  }
  return [...byCause.values()];
}

/** One finding for each cause, strongest first. A detector's stands for a model's on the same line. */
export function mergeFindings(
  detected: readonly Detected[],
  claims: readonly CheckedClaim[],
  plan: Plan,
): ReviewFinding[] {
  const merged = fromDetectors(detected);
  for (const { introduced: _introduced, ...claim } of [...claims].sort((a, b) => b.score - a.score)) {
    const isHere = ({ file, line }: { file: string; line: number }): boolean =>
      file === claim.file && line === claim.line;
    const twin = merged.find(
      (other) =>
        (other.origin === 'detector' || other.pattern === claim.pattern) && [other, ...other.alsoAt].some(isHere),
    );
    if (twin) continue;
    const text = plan.diffs.get(claim.file)?.text ?? plan.source.files.text(claim.file);
    const [{ id = '' } = {}] = withIds(claim.file, [claim], text);
    // Two lines with the same code and the same kind of defect.
    const twins = merged.filter((other) => other.id.startsWith(id)).length;
    merged.push({ id: twins > 0 ? `${id}-${twins + 1}` : id, ...claim });
  }
  return merged.sort((a, b) => b.score - a.score);
}
