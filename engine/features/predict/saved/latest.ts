import { z } from 'zod';
import { isInside } from '../../../base/paths';
import { readCacheFile, writeCacheFile } from '../../../base/storage';
import { grade, PATTERNS, TIERS } from '../../findings';
import { PROVIDER_IDS } from '../providers';
import { STATUSES, type Verdict } from '../verdict';
import { anchorShape, type AnchoredStore } from './anchor';
import { lastingDigest } from './answers';
import { Shelf, verdictFolder } from './files';

const prediction = z.object({
  id: z.string().optional(),
  pattern: z.enum(PATTERNS),
  score: z.number(),
  line: z.number().nullable(),
  reason: z.string(),
  actionable: z.boolean(),
  introduced: z.boolean().optional(),
});

/** Findings were first saved without an id or a tier. */
const localFinding = z
  .object({
    tier: z.enum(TIERS).optional(),
    cause: z.string().optional(),
    detector: z.string(),
    ...prediction.omit({ introduced: true }).shape,
    line: z.number(),
    column: z.number().optional(),
    endColumn: z.number().optional(),
    evidence: z.array(z.object({ file: z.string(), line: z.number(), note: z.string() })),
  })
  .transform(({ id, tier, ...saved }) => ({
    id: id ?? lastingDigest(JSON.stringify(saved)),
    tier: tier ?? grade(saved.score).tier,
    ...saved,
  }));

const latestShape = anchorShape.extend({
  /** For the strongest finding, then for each of the others: its id, and the text of its line. */
  marks: z.array(z.object({ id: z.string().regex(/^\w+$/), text: z.string() })),
  verdict: z.object({
    file: z.string(),
    status: z.enum(STATUSES),
    ...prediction.shape,
    checked: z.array(z.string()),
    findings: z.array(prediction).optional(),
    localFindings: z.array(localFinding),
    combinedScore: z.number(),
    staticRisk: z.number(),
    logRisk: z.number().optional(),
    viaProvider: z.enum(PROVIDER_IDS),
    model: z.string().optional(),
    truncated: z.string().optional(),
    parseError: z.string().optional(),
  }),
});

export type Latest = z.infer<typeof latestShape>;

export const LATEST_FOLDER = 'latest';

const shelf = new Shelf(LATEST_FOLDER, latestShape);

/** Makes a model's verdict the one that the editor lists for its file, whoever asked for it. */
export function saveLatest(record: Omit<Latest, 'verdict'> & { verdict: Verdict }): void {
  if (record.verdict.viaProvider !== 'local')
    shelf.write(`${lastingDigest(record.file)}-model`, latestShape.parse(record));
}

/**
 * The verdicts on files under these real paths. A record's name is a digest of its file's path, so a disposable index
 * of names spares reading another project's record more than once.
 */
export function latestUnder(folders: readonly string[]): { records: Latest[]; unreadable: number } {
  const index = verdictFolder('paths.cache');
  const paths = JSON.parse(readCacheFile(index)?.toString() ?? '{}') as Record<string, string | undefined>;
  const isOwn = (file: string): boolean => folders.some((folder) => isInside(folder, file));
  const { records, unreadable } = shelf.all((name) => {
    const file = paths[name.split('-')[0] ?? ''];
    return file === undefined || isOwn(file);
  });
  const unlisted = records.map(({ file }) => [lastingDigest(file), file] as const).filter(([id]) => !paths[id]);
  if (unlisted.length > 0) writeCacheFile(index, JSON.stringify({ ...paths, ...Object.fromEntries(unlisted) }));
  // The first release saved the detectors' verdicts too. A fix in any file can end one, and they are found afresh.
  return { records: records.filter(({ file, verdict }) => isOwn(file) && verdict.viaProvider !== 'local'), unreadable };
}

export const LATEST: AnchoredStore<Latest> = { under: latestUnder, save: saveLatest };
