import { withoutColour } from '../read/lines';
import type { Level } from '../report';
import { messageIn, payloadOf } from './exported';
import { isFields, type Fields } from './json';
import { isFailure, levelOf } from './levels';
import { looseFrame } from './loose-frames';
import { nestedErrors } from './nested-errors';
import { withUsualNames } from './odd-records';

/** What a structured record says, under whichever names its logger uses. */
export interface Meaning {
  level?: Level;
  message: string;
  status?: number;
  /** The error as Node would print it, causes included. */
  trace: string;
  /** False if none of these was found, and the message is a list of the record's values. */
  known: boolean;
}

const MAX_CAUSES = 8;
const NOTHING = /^(?:null|undefined|nil|<nil>|none|false|0|\{\}|\[\]|-)?$/;
const BOOKKEEPING = /^(?:@?time(?:stamp)?|ts|date|pid|host(?:name)?|v|level|severity)$/;

const text = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);
const inner = (value: unknown): Fields | undefined => (isFields(value) ? value : undefined);

/** Under a key that has other uses too, a number is not a level. */
const namedLevel = (value: unknown): Level | undefined =>
  typeof value === 'string' && value >= 'A' ? levelOf(value) : undefined;

function stackOf(fields: Fields): string | undefined {
  const stack = fields.stack ?? fields.stack_trace ?? fields.stacktrace ?? fields.stackTrace;
  if (!Array.isArray(stack)) return text(stack);
  // A list may give its frames without the "at".
  return stack
    .slice(0, 200)
    .flatMap((item) => text(item) ?? [])
    .map((line) => looseFrame(line) ?? line)
    .join('\n');
}

function describeError(error: unknown, budget = { left: MAX_CAUSES }): string {
  if (typeof error === 'string') return NOTHING.test(error) ? '' : error;
  if (!isFields(error) || budget.left-- <= 0) return '';
  const name = text(error.type ?? error.name ?? error.errorType ?? error.kind);
  const message = text(error.message ?? error.errorMessage ?? error.code);
  const head = [name, message].filter(Boolean).join(': ');
  const stack = stackOf(error);
  const own = stack === undefined ? head : /^\s*at /.test(stack) ? `${head}\n${stack}` : stack;
  const several = error.aggregateErrors ?? error.errors;
  const causes = [error.cause, ...(Array.isArray(several) ? (several as unknown[]).slice(0, MAX_CAUSES) : [])];
  return [own, ...causes.map((cause) => describeError(cause, budget))].filter(Boolean).join('\ncaused by: ');
}

function traceOf(fields: Fields): string {
  if (fields.errorMessage !== undefined || stackOf(fields)) return describeError(fields);
  const flat = text(fields.err_stack ?? fields['err.stack'] ?? fields['error.stack'] ?? fields['error.stack_trace']);
  if (flat) return flat;
  const error = fields.err ?? fields.error ?? fields.exception ?? fields.err_message ?? fields['error.message'];
  if (error) return describeError(error);
  // An error may stand under any name, or one level down, where winston's `metadata` puts it.
  for (const key in fields) {
    const value = fields[key];
    if (
      typeof value === 'string' &&
      value.length > 30 &&
      value.includes('\n    at ') &&
      key !== 'msg' &&
      key !== 'message'
    )
      return value;
    if (!isFields(value)) continue;
    const nested = stackOf(value) ? value : (value.err ?? value.error ?? value['exception.stacktrace']);
    if (nested) return describeError(nested);
  }
  return '';
}

function requestOf(fields: Fields): { status?: number; route?: string } {
  const holder = inner(fields.httpRequest) ?? inner(fields.http) ?? inner(fields.meta) ?? fields;
  const request = inner(holder.req) ?? inner(holder.request) ?? holder;
  const response = inner(holder.res) ?? inner(holder.response) ?? holder;
  const method = text(request.method ?? request.requestMethod);
  const url = text(request.url ?? request.path ?? request.uri ?? request.requestUrl ?? request.requestPath);
  const route = method && url ? `${method} ${url}` : text(fields.request);
  // A bare `status` is as often an order's or a job's.
  const bare = route !== undefined || url !== undefined || response !== fields ? response.status : undefined;
  const given = response.statusCode ?? response.status_code ?? response.responseStatusCode ?? bare;
  const status = typeof given === 'string' || typeof given === 'number' ? Number(given) : 0;
  return { status: status >= 100 && status < 600 ? status : undefined, route };
}

/** A record with no message is told by its other values. */
function summary(fields: Fields): string {
  return Object.entries(fields)
    .slice(0, 20)
    .filter(([key, value]) => typeof value !== 'object' && !BOOKKEEPING.test(key))
    .map(([key, value]) => `${key}=${String(value).slice(0, 200)}`)
    .join(' ');
}

export const levelIn = (fields: Fields): Level | undefined =>
  levelOf(fields.level ?? fields.severity ?? fields.lvl ?? fields.levelname ?? fields.severityText) ??
  levelOf(fields['log.level'] ?? inner(fields.log)?.level ?? fields.logLevel ?? fields.log_level ?? fields.loglevel) ??
  levelOf(fields['@l'] ?? fields['@level'] ?? fields.level_name ?? fields.Level ?? fields.LogLevel) ??
  namedLevel(fields.at ?? fields.status);

/** `lead` is the text before the object, in a line such as `paid {"order":7}`. */
export function meaningOf(record: Fields, lead?: string): Meaning {
  const fields = withUsualNames(record);
  const given = messageIn(fields);
  const payload =
    typeof given === 'string'
      ? fields
      : (inner(fields.jsonPayload) ?? inner(given) ?? (lead ? undefined : payloadOf(fields)) ?? fields);
  const level = payload === fields ? levelIn(fields) : (levelIn(payload) ?? levelIn(fields));
  const own = text(payload === fields ? given : (messageIn(payload) ?? payload.stringValue));
  let message = withoutColour(lead && own && !lead.includes(own) ? `${lead} ${own}` : lead || own || '');
  let trace = traceOf(payload);
  // Searching a whole record is slow, so it is done only where a stack is likely and none was found.
  if ((level === undefined || isFailure(level)) && !trace.includes('at ')) trace = nestedErrors(fields) || trace;
  const lineEnd = message.indexOf('\n');
  if (lineEnd >= 0) {
    if (!trace.includes('at ')) trace = message;
    message = message.trimStart().split(/\r?\n/, 1)[0] ?? '';
  }
  const { status, route } = requestOf(payload.res ? payload : fields);
  if (route && status && !message.includes(route)) message = `${route} ${status} ${message}`.trimEnd();
  // Without a level, the name of the field is all that says that its text is an error.
  if (trace && !level && !trace.includes('\n') && !/error/i.test(trace)) trace = `error: ${trace}`;
  const known = message !== '' || trace !== '';
  return { level, message: known ? message : summary(payload), status, trace, known };
}

export function loggerOf(fields: Fields): string {
  if (typeof fields.level === 'number') return fields.v === 0 ? 'bunyan' : fields.time === undefined ? 'json' : 'pino';
  return typeof fields.level === 'string' && fields.message !== undefined ? 'winston json' : 'json';
}
