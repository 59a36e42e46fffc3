import type { Level } from '../report';
import { isFields, type Fields } from './json';
import { levelOf } from './levels';

const MAX_ARGUMENTS = 10;
const OPEN_TELEMETRY: Level[] = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'];

/** A record that holds the arguments of the logging call as they were given. */
function ofArguments(level: unknown, given: unknown[]): Fields {
  const values = given.slice(0, MAX_ARGUMENTS);
  return {
    level,
    msg: values.filter((value) => typeof value === 'string').join(' '),
    err: values.find((value) => isFields(value) && value.stack !== undefined),
  };
}

/** The records of consola, tslog, log4js, Roarr and OpenTelemetry, under the names that other loggers use. */
export function withUsualNames(fields: Fields): Fields {
  const { level, args, _meta: meta, context, severityNumber } = fields;
  // Consola's numbers are not syslog's: its 0 is an error and its 3 is information.
  if (Array.isArray(args) && typeof fields.type === 'string' && typeof level === 'number' && level < 10)
    return ofArguments(levelOf(fields.type) ?? (level === 0 ? 'error' : 'info'), args);
  if (isFields(level)) {
    const name = level.levelStr ?? level.label ?? level.name;
    return Array.isArray(fields.data) ? ofArguments(name, fields.data) : { ...fields, level: name };
  }
  if (level !== undefined) return fields;
  if (isFields(meta) && meta.logLevelName !== undefined) return ofArguments(meta.logLevelName, Object.values(fields));
  if (isFields(context) && context.logLevel !== undefined) return { ...context, ...fields };
  if (typeof severityNumber === 'number')
    return { ...fields, level: OPEN_TELEMETRY[Math.floor((severityNumber - 1) / 4)] };
  return fields;
}
