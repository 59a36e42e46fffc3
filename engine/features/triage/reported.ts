import path from 'node:path';
import { z } from 'zod';
import { isInside, realPath, relativePath } from '../../base/paths';
import type { Task } from '../../base/task';
import { dialectOf } from '../../project/dialect';
import type { Workspace } from '../../store/workspace';
import { PATTERNS, TIERS } from '../findings';
import { anchorOf, anchorShape, isDismissed, lastingDigest, placeRecords, Shelf, type AnchoredStore } from '../predict';
import { dismissalKeys, type FindingReport, type ListedFinding } from './listed';

// Findings that a feature other than Predict Failures got from a model. They are saved, since they cost money.

const reportedShape = anchorShape.extend({
  origin: z.string(),
  findings: z.array(
    z.object({
      id: z.string(),
      tier: z.enum(TIERS),
      line: z.number(),
      pattern: z.enum(PATTERNS),
      reason: z.string(),
      by: z.string(),
      score: z.number().optional(),
      /** `file` is relative to the finding's folder, and empty for its own file. */
      evidence: z.array(z.object({ file: z.string(), line: z.number(), note: z.string() })),
      cause: z.string().optional(),
      notes: z.array(z.string()).optional(),
      dismissal: z.string().regex(/^\w+$/),
    }),
  ),
});

type Reported = z.infer<typeof reportedShape>;

const shelf = new Shelf('reported', reportedShape);

export const REPORTED: AnchoredStore<Reported> = {
  under(folders) {
    const { records, unreadable } = shelf.all();
    return { records: records.filter(({ file }) => folders.some((folder) => isInside(folder, file))), unreadable };
  },
  save: (record) => shelf.write(lastingDigest(record.file, record.origin), reportedShape.parse(record)),
};

/** Replaces what `origin` has reported in the roots. Gives the findings that it could not list, for want of their file. */
export async function reportFindings(
  { origin, findings }: { origin: string; findings: FindingReport[] },
  workspace: Workspace,
  task: Task,
): Promise<FindingReport[]> {
  const records: Reported[] = [];
  const unlisted: FindingReport[] = [];
  for (const absolute of new Set(findings.map(({ file }) => file))) {
    const own = findings.filter(({ file }) => file === absolute).sort((a, b) => a.line - b.line);
    const root = workspace.rootOf(absolute);
    const view = { wanted: [absolute], reuseListing: true };
    const snapshot = workspace.roots.includes(root) ? workspace.snapshot(root, view) : undefined;
    const file = snapshot?.files.get(relativePath(root, absolute));
    const text = file && snapshot?.text(file).text;
    if (!snapshot || !file || text === undefined) {
      unlisted.push(...own);
      continue;
    }
    if (dialectOf(absolute)) await snapshot.load([file], ['functions'], task);
    const keyOf = dismissalKeys(absolute, file, text);
    const relative = (other: string): string =>
      other === absolute ? '' : path.relative(path.dirname(absolute), other);
    const saved = own.map(({ evidence = [], ...finding }) => ({
      ...finding,
      evidence: evidence.map((place) => ({ ...place, file: relative(place.file) })),
      dismissal: keyOf(finding),
    }));
    records.push({ ...anchorOf(snapshot, file, text), origin, findings: saved });
  }
  const replaced = REPORTED.under(workspace.roots.map(realPath)).records.filter(
    (old) => old.origin === origin && !old.cleared && !records.some(({ file }) => file === old.file),
  );
  for (const record of [...records, ...replaced.map((old) => ({ ...old, cleared: true }))]) REPORTED.save(record);
  return unlisted;
}

export function listReported(workspace: Workspace): { findings: ListedFinding[]; unreadable: number } {
  const { placed, unreadable } = placeRecords(workspace, REPORTED);
  const findings = placed.flatMap(({ record, file, stale, follow }) =>
    record.findings.map((finding): ListedFinding => {
      const { line, edited } = follow?.(finding.line) ?? { line: finding.line, edited: false };
      const evidence = finding.evidence.map((place) =>
        place.file
          ? { ...place, file: path.resolve(path.dirname(file), place.file) }
          : { ...place, file, line: follow?.(place.line).line ?? place.line },
      );
      const dismissed = isDismissed(finding.dismissal);
      return { ...finding, file, line, evidence, dismissed, stale: edited ? 'line' : stale ? 'file' : undefined };
    }),
  );
  return { findings, unreadable };
}
