import type { Entry } from './entry';
import { levelOf } from './levels';
import { STANDS_ALONE } from './line-shapes';
import { isFrame } from './stack';
import { openingAt } from './times';

/**
 * What a line is in a test runner's report. A `failure` names a failed test, a `heading` does so only if an error
 * stands below it, and a `tally` or a `banner` says nothing that the failures do not.
 */
export type Role = 'failure' | 'heading' | 'tally' | 'banner' | 'passed' | 'printed';

const COUNT = String.raw`\d+ (?:passed|passing|failed|failing|pending|skipped|flaky|todo|total|errors?|tests? \w+|did not run)`;
const ROLES: [Role, string][] = [
  [
    'banner',
    String.raw`[⎯─━]{3}|[✖●] (?:failing tests:|Console$)|test at \S+:\d+$|TAP version \d|# Subtest: |1\.\.\d+$|▶ |RUN +v\d|Running \d+ tests? ` +
      String.raw`|Summary of all failing tests|Ran all test suites|(?:Snapshots:|Time:|Start at|Duration) {2,}\d|std(?:out|err) \| \S+\.[cm]?[jt]sx?\b` +
      String.raw`|[ℹ#] (?:tests|suites|pass|fail 0|cancelled|skipped|todo|duration_ms)\b[ \d.]*$`,
  ],
  [
    'tally',
    String.raw`[ℹ#] fail +\d+$|(?:(?:Test (?:Files|Suites)|Tests|Errors):? +)?${COUNT}(?:(?:,| \|) ${COUNT})*(?: \([\w. ]+\))?$|❯ .{1,300}\(\d+(?: tests?\b.*)?\)(?: [\d.]+m?s)?$`,
  ],
  ['passed', String.raw`[✓✔√↓] |ok \d+ |PASS +\S|not ok \d+ .*# (?:TODO|SKIP)`],
  ['failure', String.raw`[✖✕✘✗×] |not ok \d|FAIL +\S|(?:●|\d{1,4}\)) .* › `],
  ['heading', String.raw`● |\d{1,4}\) `],
  ['printed', String.raw`console\.(?:log|info|debug|warn|error)(?: \S+:\d+)?$`],
];
const ANY_ROLE = new RegExp(String.raw`^\s*(?!\s|at )(?:${ROLES.map(([, form]) => `(${form})`).join('|')})`);
/** How the forms above begin, where that is with a letter. */
const OPENINGS = new Uint8Array(1 << 15);
for (const word of [
  'test',
  'TAP',
  'RUN',
  'Summary',
  'Ran',
  'Snap',
  'Time',
  'Start',
  'Duration',
  'std',
  'Errors',
  'ok ',
  'PASS',
  'not',
  'FAIL',
  'console',
])
  OPENINGS[openingAt(word, 0)] = 1;

/** Asked of every line, so its first characters turn most away. */
function mayHaveRole(text: string): boolean {
  const first = text.charCodeAt(0);
  if (first >= 65 && first < 128) return text.length > 2 && OPENINGS[openingAt(text, 0)] === 1;
  return first <= 35 || first > 127 || (first >= 48 && first <= 57);
}

export function roleOf(text: string): Role | undefined {
  if (!mayHaveRole(text) || text.length > 1000) return undefined;
  const match = ANY_ROLE.exec(text);
  return match ? ROLES.find((_, i) => match[i + 1] !== undefined)?.[0] : undefined;
}

const ERROR_LINE = /^(?:\w+ )?[\w$.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)/;
const NAMES_A_TEST = /^\s*(?:●|\d+\)) .* › /;
const MAX_BLOCK_LENGTH = 10_000;
const MAX_WAITING = 1000;
const MAX_REMEMBERED = 5000;

/** True if a line stands in the block that a runner prints below a test's name. */
export function isInBlock({ role, indent, body, hasFrames, text: title }: Entry, text: string, depth: number): boolean {
  if (role !== 'failure' && role !== 'heading' && role !== 'printed') return false;
  if (depth > indent) return true;
  // Vitest does not indent the block, and pasting may lose any runner's indentation.
  if (hasFrames || body.length > MAX_BLOCK_LENGTH || role === 'printed' || STANDS_ALONE.test(text)) return false;
  if (body === '') return ERROR_LINE.test(text.trimStart()) || NAMES_A_TEST.test(title);
  return /^\n\S|\n\s*\w*Error\b/.test(body.slice(0, 1000));
}

/** The error in a block of TAP's YAML. */
function tapError(lines: readonly string[]): string | undefined {
  const valueOf = (key: RegExp): string | undefined => {
    const at = lines.findIndex((line) => key.test(line));
    const value = lines[at]?.replace(key, '');
    return value !== undefined && /^[|>][+-]?$/.test(value) ? lines[at + 1] : value?.replace(/^(['"`])(.*)\1$/, '$2');
  };
  const message = lines[0] === '---' ? valueOf(/^(?:error|message): /) : undefined;
  return message && [valueOf(/^name: /), message].filter(Boolean).join(': ');
}

/** What the block below a test's name says went wrong. */
function errorOf({ body, hasFrames, role, text }: Entry): string | undefined {
  if (/subtests? ?failed/i.test(body)) return undefined;
  const lines = body.split('\n', 60).flatMap((line) => (isFrame(line) ? [] : line.trim() || []));
  const at = lines.findIndex((line) => ERROR_LINE.test(line));
  const named = lines[at]?.replace(/(?<=^[^:]+):?$/, `: ${lines[at + 1] ?? ''}`);
  const explained = hasFrames || (role === 'failure' && NAMES_A_TEST.test(text));
  return (
    tapError(lines) ?? named ?? (explained ? lines.find((line) => line !== '---' && !line.endsWith(':')) : undefined)
  );
}

/** Passes on each failure of a test run once, and its banners and tallies only if the log holds none of its failures. */
export class TestReports {
  private waiting: Entry[] = [];
  private readonly seen = new Set<string>();

  constructor(private readonly emit: (entry: Entry) => void) {}

  add(entry: Entry): void {
    const { role } = entry;
    if (role === undefined) return this.emit(entry);
    if (role === 'passed' || role === 'banner') entry.level = 'info';
    if (role === 'printed') {
      entry.level = levelOf(/\.(\w+)/.exec(entry.message)?.[1]);
      entry.message = entry.body.trimStart().split('\n', 1)[0] || entry.message;
      // The runner's frame only says where the line was printed.
      if (entry.level !== 'error') entry.body = '';
    }
    if (role === 'passed' || role === 'printed') return this.emit(entry);
    const error = role === 'failure' || role === 'heading' ? errorOf(entry) : undefined;
    if (error !== undefined) return this.addFailure(entry, error);
    if (role === 'failure') entry.level = 'error';
    if (this.seen.size > 0) return;
    // The copy holds on to no chunk of the log.
    if (this.waiting.length < MAX_WAITING && entry.raw.length + entry.body.length < 4000)
      this.waiting.push(structuredClone(entry));
    else this.emit(entry);
  }

  end(): void {
    for (const entry of this.waiting.splice(0)) this.emit(entry);
  }

  private addFailure(entry: Entry, error: string): void {
    const title = entry.text.trim().replace(/ \([\d.]+ ?m?s\)$| ─+$/, '');
    const frames = entry.body.split('\n').filter(isFrame).slice(0, 3);
    const key = JSON.stringify([title, error, frames.map((frame) => frame.trim())]).slice(0, 1000);
    // A summary prints each failure again, under a heading of its own.
    if (this.seen.has(key)) return;
    if (this.seen.size >= MAX_REMEMBERED) this.seen.clear();
    this.seen.add(key);
    this.waiting = [];
    const thrownAt = entry.hasFrames ? undefined : /\S+\.\w+:\d+(?=:\d+ › )/.exec(title)?.[0];
    this.emit({ ...entry, format: 'test report', level: 'error', status: undefined, message: error, thrownAt });
  }
}
