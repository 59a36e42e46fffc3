import { plural } from '../../../base/plural';
import type { LogEvent } from '../events/event';
import { FAILURE, SEVERE, type Wording } from './wording';

type Traits = Pick<LogEvent, 'level' | 'basis' | 'status' | 'traced' | 'line'>;

/** In a short log, a few repeats are not yet routine. */
const MIN_EVENTS = 100;
const START_UP_LINES = 30;
const UNUSUAL = 0.9;

/** 1 for an event that happened once, 0 for one that fills the log. */
export const rarityOf = (count: number, events: number): number =>
  1 - Math.log(count) / Math.log(Math.max(events, MIN_EVENTS));

const isClientError = ({ status = 0 }: Traits): boolean => status >= 400 && status < 500;

/** No excuse covers an outage or a bug. */
const isExcused = (event: Traits, { weight, excuse }: Wording): boolean =>
  weight < SEVERE && (event.status ?? 0) < 500 && (excuse !== '' || isClientError(event));

/** A warning that a running program hardly ever gives is worth a look, in whatever words. */
const isUnusualWarning = (event: Traits, wording: Wording, rarity: number): boolean =>
  event.level === 'warn' && rarity >= UNUSUAL && event.line > START_UP_LINES && !isExcused(event, wording);

/** The level sets a band, and wording, a stack and rarity set the place within it. docs/logs.md has the table. */
export function scoreOf(event: Traits, wording: Wording, rarity: number): number {
  const { level, basis, status = 0 } = event;
  const stack = event.traced ? 1 : 0;
  const excused = isExcused(event, wording);
  const words = Math.max(wording.weight, status >= 500 ? FAILURE : 0);
  if (basis === 'status' && status < 500) return (level === 'warn' ? 0.2 : 0.02) + 0.1 * rarity;
  switch (level) {
    case 'fatal':
      return (excused ? 0.7 : 0.88) + 0.06 * words + 0.03 * stack + 0.02 * rarity;
    case 'error':
      return excused ? 0.5 + 0.01 * stack + 0.01 * rarity : 0.58 + 0.2 * words + 0.08 * stack + 0.04 * rarity;
    case 'warn':
      if (excused) return 0.24 + 0.1 * words + 0.1 * rarity;
      return Math.max(
        0.28 + 0.24 * words + 0.14 * stack + 0.1 * rarity,
        isUnusualWarning(event, wording, rarity) ? 0.5 + 0.02 * words : 0,
      );
    case 'none':
      if (words === 0 || excused) return 0.05 + 0.2 * words + 0.1 * rarity;
      return 0.28 + 0.24 * words + 0.1 * rarity;
    default:
      return (level === 'info' ? 0.05 : 0.01) + (excused ? 0.1 : 0.2) * words + 0.1 * stack + 0.1 * rarity;
  }
}

export function reasonOf(event: Traits, wording: Wording, count: number, events: number): string {
  const { level, basis, status, traced } = event;
  const overruled = basis === 'status' ? (status ?? 0) < 500 : ['info', 'debug', 'trace'].includes(level);
  const opening = { declared: `level ${level}`, status: '', stack: '', crash: 'ended the process', none: 'no level' };
  return [
    opening[basis],
    status !== undefined && `HTTP ${status}`,
    traced && 'stack trace',
    wording.weight < FAILURE && isUnusualWarning(event, wording, rarityOf(count, events)) && 'unusual after start-up',
    wording.phrase !== '' && `${overruled ? 'outweighs' : 'failure'} wording "${wording.phrase}"`,
    isExcused(event, wording) && wording.excuse !== '' && `likely harmless ("${wording.excuse}")`,
    count === 1 ? 'seen once' : `${rarityOf(count, events) >= 0.65 ? 'rare' : 'frequent'} (${plural(count, 'time')})`,
  ]
    .filter(Boolean)
    .join('; ');
}
