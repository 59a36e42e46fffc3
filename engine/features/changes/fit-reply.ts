import { Cuts, sizeOf } from '../../toolkit/fit';
import { unlessEmpty } from '../../toolkit/schemas';
import type { ChangesReply } from './reply';
import type { ChangeReport } from './report';

export const DEFAULT_LIMIT = 50;
export const MAX_LIMIT = 500;

/** About 8 KB at the default limit. */
const BYTES_PER_ROW = 160;

type Lists = Omit<ChangesReply, 'base' | 'baseCommit' | 'hint'>;

/** The share of `limit` that each kind of list keeps. The long tails go first, and what is broken last. */
interface Shares {
  tail: number;
  functions: number;
  files: number;
  faults: number;
}

const STEPS: Shares[] = [
  { tail: 1, functions: 1, files: 1, faults: 1 },
  { tail: 0.4, functions: 0.4, files: 1, faults: 1 },
  { tail: 0.3, functions: 0.16, files: 1, faults: 1 },
  { tail: 0.2, functions: 0.08, files: 1, faults: 0.4 },
  { tail: 0.2, functions: 0.04, files: 1, faults: 0.2 },
  ...[0.6, 0.4, 0.3, 0.2].map((files) => ({ tail: 0.2, functions: 0.04, files, faults: 0.2 })),
  { tail: 0.1, functions: 0.04, files: 0.1, faults: 0.1 },
  { tail: 0.1, functions: 0.02, files: 0.06, faults: 0.06 },
];

function cut(report: ChangeReport, limit: number, shares: Shares): Lists {
  const rows = (share: number): number => Math.min(limit, Math.ceil(Math.max(limit, DEFAULT_LIMIT) * share));
  const faults = rows(shares.faults);
  const tail = rows(shares.tail);
  const top = new Cuts();
  const files = top.keep('files', report.files, rows(shares.files)).map((file) => {
    const own = new Cuts();
    return {
      ...file,
      functions: own.keep('functions', file.functions, rows(shares.functions)),
      newFindings: own.keep('newFindings', file.newFindings, faults),
      removedCalls: own.keep('removedCalls', file.removedCalls, faults),
      removedTests: own.keep('removedTests', file.removedTests, faults),
      omitted: own.omitted,
    };
  });
  const broken = top.keep('broken', report.broken, faults).map((row) => {
    const own = new Cuts();
    const usedAt = own.keep('usedAt', row.usedAt, Math.min(tail, rows(shares.faults / 2)));
    return { ...row, usedAt, omittedUses: own.omitted?.usedAt };
  });
  const lists = {
    files,
    broken,
    findingsElsewhere: unlessEmpty(top.keep('findingsElsewhere', report.findingsElsewhere, faults)),
    affected: top.keep('affected', report.affected, tail),
    entryPoints: top.keep('entryPoints', report.entryPoints, Math.min(tail, rows(0.4))),
    tests: top.keep('tests', report.tests, Math.min(tail, rows(0.4))),
    testsInOtherPackages: report.testsInOtherPackages,
    testCommand: report.testCommand,
    untested: top.keep('untested', report.untested, tail),
    notAnalyzed: top.keep('notAnalyzed', report.notAnalyzed, tail),
  };
  // A file that is cut must not take the news of its faults with it.
  for (const name of ['newFindings', 'removedCalls', 'removedTests'] as const)
    top.keep<unknown>(
      name,
      report.files.slice(files.length).flatMap((file): unknown[] => file[name]),
      0,
    );
  const truncated = Boolean(top.omitted ?? files.some((file) => file.omitted)) || broken.some((row) => row.omittedUses);
  return { truncated, ...lists, omitted: top.omitted, warnings: unlessEmpty(report.warnings) };
}

/** At most `limit` rows a list, and fewer where the reply would be long. The highest limit asks for no such care. */
export function fitReply(report: ChangeReport, limit: number): Lists {
  const budget = limit === MAX_LIMIT ? Infinity : Math.max(limit, DEFAULT_LIMIT) * BYTES_PER_ROW;
  return STEPS.map((shares) => cut(report, limit, shares)).reduce((fitting, shorter) =>
    sizeOf(fitting) <= budget ? fitting : shorter,
  );
}
