import type { Level } from '../report';

const SPELLINGS: [Level, string][] = [
  ['fatal', 'fatal ftl crit critical emerg emergency alert panic'],
  ['error', 'error err eror severe'],
  ['warn', 'warn warning wrn'],
  ['info', 'info inf information informational notice log http success'],
  ['debug', 'debug dbg verbose fine'],
  ['trace', 'trace trc silly'],
];

const BY_NAME = new Map(
  SPELLINGS.flatMap(([level, names]) =>
    names.split(' ').flatMap((name) => [[name, level] as const, [name.toUpperCase(), level] as const]),
  ),
);

export const LEVEL_NAMES = SPELLINGS.flatMap(([, names]) => names.split(' '));

const SYSLOG: Level[] = ['fatal', 'fatal', 'fatal', 'error', 'warn', 'info', 'info', 'debug'];
const PINO: Level[] = ['trace', 'trace', 'debug', 'info', 'warn', 'error', 'fatal'];

/** A name, a syslog severity (0 to 7), or the number that pino and bunyan use (10 to 60). */
export function levelOf(value: unknown): Level | undefined {
  if (typeof value === 'number') return value < 10 ? SYSLOG[value] : PINO[Math.floor(value / 10)];
  if (typeof value !== 'string' || value.length > 30) return undefined;
  const known = BY_NAME.get(value);
  if (known) return known;
  if (/^\d+$/.test(value)) return levelOf(Number(value));
  // winston's colorize() reaches into its JSON.
  return BY_NAME.get(value.toLowerCase().replace(/\[[\d;]*m|[^a-z]/g, ''));
}

export const isFailure = (level: Level | undefined): boolean => level === 'error' || level === 'fatal';
