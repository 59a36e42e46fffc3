import { isFields, type Fields } from './json';

const MAX_DEPTH = 8;

/** A record's message, under the names that loggers and collectors give it. */
export const messageIn = (fields: Fields): unknown =>
  fields.msg ??
  fields.message ??
  fields.short_message ??
  fields.textPayload ??
  fields['@m'] ??
  fields['@message'] ??
  fields.Message ??
  fields.body ??
  fields.event ??
  fields.desc ??
  fields.log ??
  fields.text ??
  fields.content ??
  fields._raw ??
  (typeof fields.line === 'string' ? fields.line : undefined);

/** True if an object is itself something that was logged, and not a container of such things. */
export const isRecord = (fields: Fields): boolean =>
  (fields.level ?? fields.severity ?? fields.exception ?? fields.errorMessage ?? fields.stack ?? fields.MESSAGE) !==
    undefined ||
  Boolean(fields.err ?? fields.error) ||
  typeof messageIn(fields) === 'string';

/** The record inside an envelope that only adds an id, a time or a source to it. */
export function payloadOf(fields: Fields, depth = 0): Fields | undefined {
  if (typeof messageIn(fields) === 'string') return fields;
  if (depth >= 2) return undefined;
  for (const key in fields) {
    const value = fields[key];
    // An error's message is not the record's.
    if (!isFields(value) || /^(?:err|error|exception|cause|req|request|res|response)$/.test(key)) continue;
    const payload = payloadOf(value, depth + 1);
    if (payload) return payload;
  }
  return undefined;
}

const isTimed = (row: readonly unknown[]): boolean =>
  typeof row[1] === 'string' && /^(?:\d{10,19}|\d{4}-\d\d-\d\d.*)$/.test(String(row[0]));

/** A row that is a list: `[time, line]`, or a `{ field, value }` for each column. */
function recordOfRow(row: readonly unknown[]): Fields | undefined {
  if (isTimed(row)) return { time: row[0], message: row[1] };
  const cells = row.filter(isFields).filter(({ field, value }) => typeof field === 'string' && value !== undefined);
  return cells.length > 0 ? Object.fromEntries(cells.map(({ field, value }) => [String(field), value])) : undefined;
}

/** The records in an export, wherever its lists stand. Empty if it holds none. */
export function recordsIn(value: unknown, depth = 0): Fields[] {
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) {
    const row = recordOfRow(value);
    return row ? [row] : value.flatMap((item) => recordsIn(item, depth + 1));
  }
  if (!isFields(value)) return [];
  if (isRecord(value) || isFields(messageIn(value))) return [value];
  const inside = Object.values(value).flatMap((item) => recordsIn(item, depth + 1));
  // An envelope stays with its one record, as it may hold the time or the level.
  return inside.length === 1 && payloadOf(value) === inside[0] ? [value] : inside;
}

/** A line for each record in an object that only contains them. Undefined for any other object. */
export function linesOfRecords(fields: Fields): string[] | undefined {
  if (isRecord(fields)) return undefined;
  const records = recordsIn(fields);
  try {
    return records.length > 0 && records[0] !== fields ? records.map((record) => JSON.stringify(record)) : undefined;
  } catch {
    // Nested too deeply to be written out.
    return undefined;
  }
}
