import globals from 'globals';
import { MEMORY_MB } from './engine';
import { SCRIPT, type Frame, type Run } from './protocol';

export interface Thrown {
  message: string;
  frames: Frame[];
  /** The innermost line of its stack trace that has a place, in whichever file. */
  top: string;
}

/** The engine's own words for a slip in the code that it is running. */
const SLIP =
  /^(?:TypeError: .*(?:cannot (?:read|set|convert)|not (?:a function|a constructor|iterable|an object))|ReferenceError)/i;
const TOO_LARGE =
  /^InternalError: (?:out of memory|string too long)|^RangeError: invalid (?:string|array buffer) length/i;
const SVELTE_RUNE = /^\$(?:state|props|derived|effect|bindable)$/;
const PLATFORM = new Set(Object.keys({ ...globals.browser, ...globals.node, ...globals.vue }));

export const placeOf = ({ frames: [frame] }: Thrown): string => (frame ? ` at ${frame.file}:${frame.line}` : '');

/** Why an exception is the sandbox's doing or the script's, and so says nothing of the code under review. */
export function obstacleIn(thrown: Thrown, { file, line }: Run, lastPassed?: string): string | undefined {
  const { message, top, frames } = thrown;
  const place = placeOf(thrown);
  const missing = /^ReferenceError: '?([\w$]+)'? is not defined/.exec(message)?.[1] ?? '';
  if (TOO_LARGE.test(message)) return `It passed the memory limit of ${MEMORY_MB} MB.`;
  if (/^(?:Range|Internal)Error: (?:stack overflow|Maximum call stack)/.test(message))
    return `It ran out of stack${place}, and the sandbox has less of that than Node.`;
  if (PLATFORM.has(missing) || SVELTE_RUNE.test(missing))
    return `It needs ${missing}${place}, which the sandbox lacks. Set globalThis.${missing}${missing in globals.browser ? ', or call dom()' : ''}.`;
  if (SLIP.test(message) && top.includes(SCRIPT)) return `The script itself failed: ${message}${place}.`;
  if (
    /not a function|is not defined|not implemented|not supported/i.test(message) &&
    /[ (]node:(?!events|runtime)/.test(top)
  )
    return `One of the sandbox's built-in modules lacks a feature: ${message}${place}.`;
  // Only the claimed line can be blamed for a name that is missing. Elsewhere a framework probably provides it.
  if (missing && line !== undefined && !(frames[0]?.file === file && frames[0].line === line))
    return `It needs the global ${missing}${place}. Set globalThis.${missing}.`;
  if (lastPassed !== undefined && /[ (]node:(?!runtime)|node_modules\//.test(top))
    return `A package failed after a stand-in was passed on, ${lastPassed}: ${message}${place}. Stub it, or install it.`;
  return undefined;
}
