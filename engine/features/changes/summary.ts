import { plural } from '../../base/plural';
import { shownName } from '../ranking';
import type { ReachedEntryPoint } from './entry-points';
import type { ChangesReply } from './reply';

const MAX_NAMED = 3;

/** `POST /api/links`, or `the seal job`. `quote` marks the project's own words. */
export function describeEntryPoint({ kind, name }: ReachedEntryPoint, quote = (text: string): string => text): string {
  return kind === 'route'
    ? quote(name)
    : kind === 'export'
      ? `the export ${quote(name)}`
      : `the ${quote(name)} ${kind}`;
}

export const describePath = ({ path }: ReachedEntryPoint): string => path.map(shownName).join(' → ');

/** "This changes POST /api/links and the seal job; run the 2 tests below." Nothing without an entry point. */
export function summaryOf(
  { entryPoints, tests, omitted }: ChangesReply,
  quote?: (text: string) => string,
): string | false {
  const named = entryPoints.slice(0, MAX_NAMED).map((row) => describeEntryPoint(row, quote));
  const more = entryPoints.length - named.length + (omitted?.entryPoints ?? 0);
  if (named.length === 0) return false;
  const changes = new Intl.ListFormat('en-GB').format([
    ...named,
    ...(more > 0 ? [plural(more, 'other entry point')] : []),
  ]);
  const which = tests.length === 1 ? 'the test' : `the ${tests.length} tests`;
  return `This changes ${changes}; ${tests.length === 0 ? 'no test was found for it' : `run ${which} below`}.`;
}
