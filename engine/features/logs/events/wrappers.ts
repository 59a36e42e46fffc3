import { withoutColour } from '../read/lines';
import type { Level } from '../report';
import { messageIn, payloadOf } from './exported';
import { levelIn } from './fields';
import { parseObject, type Fields } from './json';
import { levelOf } from './levels';
import { timeEnd } from './times';

/** A line as its program wrote it, without what a container runtime or a process manager put around it. */
export interface Unwrapped {
  text: string;
  /** The line as the file has it. */
  raw: string;
  /** Tells apart the writers whose lines are interleaved. */
  writer: string;
  wrapper?: string;
  /** It began with a time, which may be the wrapper's or the program's. */
  stamped: boolean;
  /** The runtime split a long line, and the rest follows. */
  partial: boolean;
  /** The wrapper's level, which counts only where the program declares none. */
  level?: Level;
  /** Set when `text` is a JSON object. */
  fields?: Fields;
}

const CRI = /^(stdout|stderr) ([FP])(?: |$)/;
const SYSLOG =
  /^(?:[\w.-]{1,64} ([\w./@()-]{1,64}(?: [\d.]+)?(?:\[[\w.-]{1,40}\])?)|(\w{1,20}\[[\w.-]{1,40}\])):(?: |$)/;
const SYSLOG_TIME = /^[A-Z][a-z]{2} [ \d]/;
const PRIORITY = /^<(\d{1,3})>(?:1 \S+ \S+ (\S+ \S+) \S+ (?:-|(?:\[[^\]]*\])+) ?\ufeff?)?/;
const PREFIX =
  /^(?:(\d{1,4}\|[\w.:@ -]{1,40}|PM2 +)\||([a-z][\w.-]{0,80}) +\||\[(pod\/[^\]]{1,200}|\d{1,2})\]|([@\w/-]{1,60}:(?:dev|start|serve|build|test)):)(?: |$)/;
/** Stern's pod and container. Kubernetes makes the end of a pod's name from letters that spell no word. */
const POD = /^[a-z][a-z\d-]{0,60}-[b-df-hj-np-tv-z\d]{8,10}-[b-df-hj-np-tv-z\d]{5} [a-z][a-z\d-]{0,62}(?: |$)/;
/** Columns such as a job and a step, parted by tabs, before the time. */
const COLUMNS = /^((?:[^\t]{1,200}\t){1,3})\ufeff?(?=\d{4}-\d\d-\d\d[T ]\d\S*(?: |$))/;
const LEVEL_OR_RECORD = /^(?:\{"|\[?(?:FATAL|ERROR|WARN|INFO|DEBUG)\b)/;
const MARKDOWN = /^(?:>(?: |$)|`{1,3}(?!`|[\w-]*$)(?=[^`]*`*$))/;
/** A line in bold, or in a box that a tool drew around its report. */
const ENCLOSED = /^(?:\*\*(?!\*)(.+)\*\*|[│┃║] ?(.*?)[│┃║]?)$/;
const MAX_LAYERS = 5;

/** Collectors give every line of standard output "info", whatever it says. */
const declaredPriority = (severity: unknown): Level | undefined =>
  severity === 6 || severity === '6' ? undefined : levelOf(severity);

function peel(line: Unwrapped, wrapper: string, writer: unknown, text: string): true {
  line.wrapper ??= wrapper;
  if (typeof writer === 'string') line.writer += writer.slice(0, 200);
  line.text = text;
  return true;
}

const printed = (text: string): string => withoutColour(text.replace(/\r?\n$/, ''));

/** Where the text begins after a time, which may stand in brackets, and the gap behind it. 0 if there is no such time. */
function stampEnd(text: string): number {
  const bracket = text.charCodeAt(0) === 91 ? 1 : 0;
  const time = timeEnd(text, bracket);
  if (time === 0 || (bracket && text.charCodeAt(time) !== 93)) return 0;
  const end = time + bracket + (text.charCodeAt(time + bracket) === 58 ? 1 : 0);
  const next = text.charCodeAt(end);
  return next === 32 || next === 9 ? end + 1 : end === text.length || next === 124 ? end : 0;
}

function peelObject(line: Unwrapped): boolean {
  const fields = parseObject(line.text);
  if (!fields) return false;
  const { log, stream } = fields;
  if (typeof log === 'string' && (stream !== undefined || fields.kubernetes || fields.container_id)) {
    const tag = fields._p ?? fields.logtag;
    // Docker ends a whole line with a newline, and splits at 16 KB. Collectors drop the newline, and may keep CRI's tag.
    const byDocker = fields.time !== undefined && !fields.kubernetes && line.text.startsWith('{"log"');
    line.partial =
      tag === undefined ? !log.endsWith('\n') && (byDocker || (log.length > 4000 && !fields.kubernetes)) : tag === 'P';
    return peel(line, 'docker', stream, printed(log));
  }
  if (fields.MESSAGE !== undefined && (fields.PRIORITY !== undefined || fields.__REALTIME_TIMESTAMP !== undefined)) {
    // The journal exports a message with colour codes in it as an array of bytes.
    const text = Array.isArray(fields.MESSAGE)
      ? Buffer.from(fields.MESSAGE.filter(Number.isInteger)).toString()
      : fields.MESSAGE;
    line.level = declaredPriority(fields.PRIORITY);
    return peel(line, 'journald', fields._PID, typeof text === 'string' ? printed(text) : '');
  }
  if (typeof fields.message === 'string' && fields.level === undefined) {
    if (typeof fields.app_name === 'string') return peel(line, 'pm2', fields.app_name, printed(fields.message));
    if (fields.ingestionTime) return peel(line, 'cloudwatch', fields.logStreamName, printed(fields.message));
  }
  const payload = fields.msg === undefined ? payloadOf(fields) : undefined;
  const message = payload && messageIn(payload);
  if (
    payload &&
    typeof message === 'string' &&
    (LEVEL_OR_RECORD.test(message) || stampEnd(message) > 0) &&
    !(payload.stack ?? payload.err ?? payload.error ?? payload.exception)
  ) {
    line.level = levelIn(payload);
    return peel(line, 'export', undefined, printed(message));
  }
  line.fields = fields;
  return false;
}

function peelStamp(line: Unwrapped): boolean {
  const { text } = line;
  const end = stampEnd(text);
  if (end === 0) return false;
  const rest = text.slice(end);
  line.stamped = true;
  line.text = rest;
  const cri = rest.startsWith('std') && CRI.exec(rest);
  if (cri) {
    line.partial = cri[2] === 'P';
    return peel(line, 'cri', cri[1], rest.slice(cri[0].length));
  }
  const syslog = rest.includes(':') && SYSLOG.exec(rest);
  // After any other time, "host tag:" could as well be the first two words of a message, so it takes a process id.
  if (!syslog || !(SYSLOG_TIME.test(text) || syslog[0].includes('[')) || levelOf(rest.slice(0, rest.indexOf(' '))))
    return true;
  return peel(line, 'syslog', syslog[1] ?? syslog[2], rest.slice(syslog[0].length).replaceAll('#012', '\n'));
}

/** Asked of every line, so it looks only around the end of the first word. */
function mayHavePrefix(text: string): boolean {
  const space = text.indexOf(' ');
  const end = space < 0 ? text.length : space;
  const first = text.charCodeAt(0);
  const last = text.charCodeAt(end - 1);
  const next = end + 1 < text.length ? text.charCodeAt(end + 1) : 0;
  if (first === 91 || last === 58 || last === 124 || next === 124 || next === 32) return true;
  return first <= 57 ? text.includes('|') : end > 15 && text.charCodeAt(end - 6) === 45;
}

function peelPrefix(line: Unwrapped): boolean {
  const first = line.text.charCodeAt(0);
  if (first === 60) {
    const priority = PRIORITY.exec(line.text);
    if (!priority) return false;
    line.level = declaredPriority(Number(priority[1]) % 8);
    return peel(line, 'syslog', priority[2], line.text.slice(priority[0].length));
  }
  // Markdown's marks for a quotation and for code.
  const marks = first === 62 || first === 96 ? MARKDOWN.exec(line.text) : null;
  if (marks) {
    line.text = marks[0].startsWith('`') ? line.text.replaceAll('`', '') : line.text.slice(marks[0].length);
    return true;
  }
  const enclosed = first === 42 || first > 0x2500 ? ENCLOSED.exec(line.text) : null;
  if (enclosed) {
    line.text = enclosed[1] ?? enclosed[2] ?? '';
    return true;
  }
  const columns = !line.stamped && line.text.includes('\t') ? COLUMNS.exec(line.text) : null;
  if (columns && !columns[0].split('\t').some((column) => /^[A-Za-z]+$/.test(column) && levelOf(column)))
    return peel(line, 'columns', columns[1], line.text.slice(columns[0].length));
  if (!mayHavePrefix(line.text)) return false;
  const match = PREFIX.exec(line.text);
  if (!match) {
    const pod = POD.exec(line.text)?.[0];
    return pod !== undefined && peel(line, 'stern', pod.trimEnd(), line.text.slice(pod.length));
  }
  const [prefix, pm2, service, bracketed, script] = match;
  if (service !== undefined && levelOf(service)) return false;
  const wrapper = pm2 ? 'pm2' : service ? 'compose' : bracketed?.startsWith('pod') ? 'kubectl' : 'task runner';
  return peel(line, wrapper, pm2 ?? service ?? bracketed ?? script, line.text.slice(prefix.length));
}

/** With `outerOnly`, it stops after the wrapper of a runtime that splits lines. */
export function unwrap(text: string, outerOnly = false): Unwrapped {
  const line: Unwrapped = {
    text,
    raw: text,
    writer: '',
    wrapper: undefined,
    stamped: false,
    partial: false,
    level: undefined,
    fields: undefined,
  };
  for (let layer = 0; layer < MAX_LAYERS && !line.partial && line.text !== ''; layer++) {
    const first = line.text.charCodeAt(0);
    if (first <= 32 || (outerOnly && /std(?:out|err)$/.test(line.writer))) break;
    if (!(first === 123 ? peelObject(line) : peelStamp(line) || peelPrefix(line))) break;
  }
  return line;
}
