import { isFields, type Fields } from './json';

const MAX_DEPTH = 8;
const MAX_VISITS = 500;
const MAX_ERRORS = 8;
const MAX_FRAMES = 200;
const HAS_FRAME = /\n\s*at .{1,600}:\d|@\S{1,500}:\d+:\d/;

const firstText = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === 'string' && value !== '');

/** A frame that is given as an object, in V8's spelling. */
function frameOf(frame: unknown): string | undefined {
  if (!isFields(frame)) return undefined;
  const path = firstText(frame.filename, frame.fileName, frame.file, frame.filePath, frame.abs_path, frame.absPath);
  const line = frame.lineno ?? frame.lineNo ?? frame.lineNumber ?? frame.line ?? frame.fileLine;
  if (path === undefined || (typeof line !== 'number' && typeof line !== 'string')) return undefined;
  const column = frame.colno ?? frame.colNo ?? frame.columnNumber ?? frame.column;
  const place = `${path}:${line}${typeof column === 'number' ? `:${column}` : ''}`;
  const name = firstText(frame.function, frame.functionName, frame.method, frame.methodName);
  return name === undefined || name === '?' ? `    at ${place}` : `    at ${name} (${place})`;
}

function headOf(fields: Fields): string | undefined {
  const error = isFields(fields.exception) ? fields.exception : fields;
  const message = firstText(error.value, error.message, error.errorMessage);
  return (
    message && [firstText(error.type, error.name, error.errorClass, error.class), message].filter(Boolean).join(': ')
  );
}

/**
 * The errors anywhere in a record, as Node would print them. They are known by their shape: text with frames in it, a
 * list of such lines, or a list of objects with a file and a line.
 */
export function nestedErrors(record: Fields): string {
  const errors: string[] = [];
  let visits = 0;
  const visit = (value: unknown, key: string, head: string | undefined, depth: number): void => {
    if (depth > MAX_DEPTH || visits++ > MAX_VISITS || errors.length >= MAX_ERRORS || key === 'breadcrumbs') return;
    const add = (stack: string): string => (head && /^\s*(?:at |\S*@)/.test(stack) ? `${head}\n${stack}` : stack);
    if (typeof value === 'string') {
      if (value.length > 20 && HAS_FRAME.test(value.slice(0, 8000))) errors.push(add(value));
    } else if (Array.isArray(value)) {
      const items: unknown[] = value;
      // A list named `frames` has the oldest call first, and there the error that was thrown last comes last too.
      const frames = (key === 'frames' ? items.toReversed() : items)
        .slice(0, MAX_FRAMES)
        .flatMap((item) => frameOf(item) ?? []);
      if (frames.length > 0) {
        if (key === 'frames') errors.unshift(add(frames.join('\n')));
        else errors.push(add(frames.join('\n')));
      } else if (typeof items[0] === 'string')
        visit(
          items
            .slice(0, MAX_FRAMES)
            .filter((item) => typeof item === 'string')
            .join('\n'),
          key,
          head,
          depth + 1,
        );
      else for (const item of items.slice(0, MAX_ERRORS)) visit(item, key, head, depth + 1);
    } else if (isFields(value)) {
      const own = headOf(value) ?? head;
      for (const name in value) visit(value[name], name, own, depth + 1);
    }
  };
  visit(record, '', undefined, 0);
  return [...new Set(errors)].join('\ncaused by: ');
}
