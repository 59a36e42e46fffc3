import { dialectOf } from '../../../project/dialect';

/** A frame as the log spells it. */
export interface LoggedFrame {
  path: string;
  line: number;
  column?: number;
  function?: string;
}

/** The frames that may be the project's: none of Node's or a package's. */
export interface Stack {
  frames: LoggedFrame[];
  causeFrames: LoggedFrame[];
  /** Frames past the limit. */
  omitted: number;
}

const MAX_FRAMES = 30;
const MAX_FRAME_LENGTH = 600;

/** An error's name and the start of its message, as `stack` begins. */
export const ERROR_HEAD =
  /(?:^|[\s"'[(])((?:[A-Za-z][\w.$]{0,80})?(?:Error|Exception)(?: \[[\w ]{1,60}\])?(?:[)\]]?:|$))/;

const V8_FRAME =
  /^[\s'"]*at (?:.{0,600}?(?:[A-Za-z>\]]|\?[\w=&.-]{1,100}):\d+|.{0,200}(?:<anonymous>|\((?:native|index \d+|Unknown Source|Native Method)\)))/;
const GECKO_FRAME =
  /^\s*(?:[\w .]{1,40}\*)?((?:global|module|eval) code|[\w$.<>/[\]]{0,200})@((?:[a-z-]+:\/\/|\/)\S{1,500}?)(?: line \d+ > \w+)?:(\d+):(\d+)$/;
const POSITION = /^at (?:async )?(.+?):(\d+)(?::(\d+))?(\)|$|[\s"'`\\,<])/;
/** A runner that applies source maps may give both places, the bundle's and the source's, in either order. */
const OTHER_PLACE = /(?<=[ (])[^\s(]+ <- /;
const FOREIGN =
  /(?:^|[\\/])node_modules[\\/]|^(?:node|bun|ext|deno):|^internal[\\/]|[\\/]\.yarn[\\/]|^(?:file:\/\/)?\/var\/runtime\//;
const CAUSE = /^(?:\[(?:cause|errors)\]|caused by\b|"?cause"?:)/i;
const BREAK =
  /\r\n?|\n|(?:\\r)?\\n(?=\s*at |\s*[Cc]aused by|['"])|(?<=\S)[ \t]+(?=at \S+(?: \[as \S+\]| \S+)?(?: \(|:\d+:\d))/;

export function isFrame(text: string): boolean {
  if (text === '') return false;
  const first = text.charCodeAt(0);
  // Asked of every line, so the first and last characters turn most away.
  if ((first <= 39 || first === 97) && V8_FRAME.test(text)) return true;
  return text.charCodeAt(text.length - 1) <= 57 && text.includes('@') && GECKO_FRAME.test(text);
}

export const isForeign = (path: string): boolean => FOREIGN.test(path);

function parseFrame(text: string): LoggedFrame | undefined {
  const gecko = text.startsWith('at ') ? null : GECKO_FRAME.exec(text);
  if (gecko)
    return {
      path: gecko[2] ?? '',
      line: Number(gecko[3]),
      column: Number(gecko[4]),
      function: gecko[1]?.includes(' ') ? undefined : gecko[1] || undefined,
    };
  const match = POSITION.exec(text);
  if (!match) return undefined;
  const [, before = '', line, column, closer] = match;
  // Evaluated code has no file, so its frame is put where `eval` was called.
  const head = before.includes('(eval at ') ? before.slice(before.lastIndexOf('(eval at ') + 9) : before;
  const open = closer !== ')' ? -1 : head.includes(' (') ? head.indexOf(' (') + 1 : head.indexOf('(');
  return {
    path: open < 0 ? head : head.slice(open + 1),
    line: Number(line),
    column: column === undefined ? undefined : Number(column),
    function: open < 0 ? undefined : head.slice(0, Math.min(open, 100)).trimEnd() || undefined,
  };
}

const isOwn = ({ path, line }: LoggedFrame): boolean =>
  line > 0 && line < 1e9 && !isForeign(path) && dialectOf(path.replace(/\?.*/, '')) !== undefined;

function ownFrame(text: string): LoggedFrame | undefined {
  const frame = isForeign(text) ? undefined : parseFrame(text);
  return frame && isOwn(frame) ? frame : undefined;
}

const nameOf = ({ path }: LoggedFrame): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);

/** Consoles and test runners name a frame twice, once in short and without its column. */
const sameFrame = (a: LoggedFrame, b?: LoggedFrame): boolean =>
  a.line === b?.line &&
  (a.column === undefined || b.column === undefined
    ? nameOf(a) === nameOf(b)
    : a.path === b.path && a.column === b.column);

/** Reads V8, Firefox and Safari stacks, also where a logger has escaped, quoted or flattened them. */
export function parseStack(trace: string): Stack {
  const stack: Stack = { frames: [], causeFrames: [], omitted: 0 };
  let list = stack.frames;
  let started = false;
  for (const raw of trace.split(BREAK)) {
    const text = raw.slice(0, MAX_FRAME_LENGTH).replace(/^[\s'"]+/, '');
    if (!isFrame(text)) {
      if (CAUSE.test(text) || (started && ERROR_HEAD.test(text))) list = stack.causeFrames;
      continue;
    }
    started = true;
    const frame = ownFrame(text) ?? ownFrame(text.replace(OTHER_PLACE, ''));
    if (!frame) continue;
    // Runaway recursion repeats its frames.
    const twin = list.findIndex((other) => sameFrame(frame, other));
    if (twin >= 0) {
      if (list[twin]?.column === undefined && frame.column !== undefined) list[twin] = frame;
    } else if (list.length < MAX_FRAMES) list.push(frame);
    else stack.omitted++;
  }
  // Some loggers print one stack twice.
  if (stack.causeFrames.every((frame, i) => sameFrame(frame, stack.frames[i]))) stack.causeFrames = [];
  return stack;
}

/** The first frame that `parseStack` would give. It is nearly always on the first line. */
export function innermostFrame(trace: string): LoggedFrame | undefined {
  const first = /^\s*(at [^\n\\]{1,300}?:\d+\)?)\n/.exec(trace)?.[1];
  const frame = first === undefined || first.includes(' at ') ? undefined : parseFrame(first);
  if (frame && isOwn(frame)) return frame;
  const { frames, causeFrames } = parseStack(trace);
  return frames[0] ?? causeFrames[0];
}

const MENTION =
  /(?:^|[\s("'=[])((?:[A-Za-z]:|file:)?[\w@.~/\\[\]-]{1,300}\.(?:[cm]?[jt]sx?|vue|svelte)(?:\?[\w=&.-]{1,100})?)(?::|\((?=\d+,\d)| (?=\d+:\d+(?![\d:]))|:? .{1,200}?\((?=\d+:\d+\)))(\d+)(?:[:,](\d+))?/;

/** A place such as `src/orders.js:12`, named outside any stack. `whole` says that the text is nothing else. */
export function mentionedFrame(text: string, whole = false): LoggedFrame | undefined {
  const match = (whole ? /^(.+?):(\d+)(?::(\d+))?$/ : MENTION).exec(text);
  const frame = match && { path: match[1] ?? '', line: Number(match[2]), column: Number(match[3]) || undefined };
  return frame && isOwn(frame) ? frame : undefined;
}
