import { visit } from 'jsonc-parser';
import { z } from 'zod';
import { ProviderFailure } from '../failure';

/** The JSON object that a question asks for. */
export interface ReplyFormat<T> {
  schema: z.ZodType<T>;
  /** For a service that can hold a model to a schema. It must be strict: every property required, and no others allowed. */
  jsonSchema?: object;
  /** True for an answer that reports nothing wrong. Such an answer counts only if nothing else in the reply casts doubt on it. */
  isClean?(answer: T): boolean;
  /** True for a clean answer that adds nothing to the empty format. With prose around it, it is taken for a quotation. */
  isBlank?(answer: T): boolean;
}

/** An object in a reply. It need be neither valid nor closed. */
interface Candidate {
  text: string;
  start: number;
  end: number;
}

const MAX_REPLY_LENGTH = 1_000_000;

const REFUSAL =
  /\b(?:sorry|apologi[sz]e|(?:I|we)(?:['’]m| am| was)? (?:can(?:not|['’]t)|could(?: not|n['’]t)|won['’]t|will not|unable to|not able to|must decline to) (?:help|assist|review|analy[sz]e|comply|complete|do|access|read|open|process|perform))\b/i;
const INTRODUCES_QUOTATION = /\b(?:format|example|template|schema|placeholder|would|e\.g)\b/i;
const CLOSING_FENCE = /^(?:`*|~*)$/;

const squeezed = (text: string): string => text.replace(/\s+/g, '');
const withoutFences = (text: string): string => text.replace(/(?:`{3,}|~{3,})(?:json[c5]?)?|`/gi, '').trim();

export const strictObject = (properties: Record<string, object>): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** The names of a schema's properties, at any depth. */
function keysOf(schema: z.ZodType): Set<string> {
  const keys = new Set<string>();
  JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), (name, value: unknown) => {
    if (name === 'properties') for (const key of Object.keys(value ?? {})) keys.add(key);
    return value;
  });
  return keys;
}

/** Undefined for an object that is cut off. */
function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let i = start; i < text.length; i++) {
    const char = text[i];
    if (inString && char === '\\') i++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === '{') depth++;
    else if (!inString && char === '}' && --depth === 0) return i + 1;
  }
  return undefined;
}

/** The outermost objects that use a key of the format, or are cut off. Other braces belong to the prose. */
function candidatesIn(reply: string, keys: ReadonlySet<string>): Candidate[] {
  const candidates: Candidate[] = [];
  const opening = /\{\s*(?:"|$|'?(\w+)'?\s*:\s*\[)/g;
  for (let match = opening.exec(reply); match; match = opening.exec(reply)) {
    if (match[1] !== undefined && !keys.has(match[1])) continue;
    const closed = endOfObject(reply, match.index);
    const end = (opening.lastIndex = closed ?? reply.length);
    const text = reply.slice(match.index, end);
    const usesKey = [...text.matchAll(/\b(\w+)["']?\s*:/g)].some(([, key = '']) => keys.has(key));
    if (usesKey || closed === undefined) candidates.push({ text, start: match.index, end });
  }
  return candidates;
}

/** `JSON.parse` keeps the last of two equal keys, which could hide the findings under the first. */
function repeatedKey(json: string): string | undefined {
  const open: Set<string>[] = [];
  let repeated: string | undefined;
  visit(json, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key) {
      if (open.at(-1)?.has(key)) repeated ??= key;
      open.at(-1)?.add(key);
    },
  });
  return repeated;
}

function validate<T>(text: string, schema: z.ZodType<T>): { json: unknown; answer: T } | { problem: string } {
  try {
    const json: unknown = JSON.parse(text);
    const repeated = repeatedKey(text);
    if (repeated !== undefined) return { problem: `It gives ${JSON.stringify(repeated)} twice.` };
    const result = schema.safeParse(json);
    if (result.success) return { json, answer: result.data };
    const [issue] = result.error.issues;
    return { problem: `${issue?.path.join('.') || 'reply'}: ${issue?.message}` };
  } catch {
    return { problem: `Its answer is cut off or is not JSON: ${text.slice(0, 100)}` };
  }
}

/** Why a clean answer may not be what the model meant. */
function doubtAbout<T>(answer: T, last: Candidate, others: Candidate[], reply: string, format: ReplyFormat<T>): string {
  const agrees = ({ text }: Candidate): boolean => {
    const other = validate(text, format.schema);
    return 'answer' in other && format.isClean?.(other.answer) === true;
  };
  if (!others.every(agrees)) return 'It holds both a clean answer and another.';
  if (!CLOSING_FENCE.test(reply.slice(last.end).trim())) return 'It goes on after a clean answer.';
  const before = withoutFences(reply.slice(0, last.start));
  if (before === '') return '';
  const leadIn =
    before
      .slice(-300)
      .split(/(?<=[.!?])\s+(?=[A-Z])/)
      .at(-1) ?? '';
  const isQuoted = format.isBlank?.(answer) || REFUSAL.test(before) || INTRODUCES_QUOTATION.test(leadIn);
  return isQuoted ? `It may only quote the empty format. It began: ${before.slice(0, 100)}` : '';
}

/**
 * The answer in a reply, and the JSON that it was read from. Models wrap it in fences or prose, repeat the format that
 * `instructions` gave them, and draft. The last object counts, even if it is broken. Throws a `ProviderFailure`.
 */
export function readReply<T>(reply: string, format: ReplyFormat<T>, instructions = ''): { json: unknown; answer: T } {
  if (reply.trim() === '') throw new ProviderFailure('empty');
  if (reply.length > MAX_REPLY_LENGTH) throw new ProviderFailure('malformed', `It is ${reply.length} characters long.`);
  const given = squeezed(instructions);
  const isTemplate = ({ text }: Candidate): boolean =>
    /<\w+>/.test(text) && text.endsWith('}') && given.includes(squeezed(text));
  const candidates = candidatesIn(reply, keysOf(format.schema)).filter((candidate) => !isTemplate(candidate));
  const last = candidates.pop();
  const read = validate(last?.text ?? reply, format.schema);
  if ('problem' in read)
    throw new ProviderFailure('malformed', last ? read.problem : `It began: ${reply.trim().slice(0, 100)}`);
  const doubt = last && format.isClean?.(read.answer) && doubtAbout(read.answer, last, candidates, reply, format);
  if (doubt) throw new ProviderFailure('ambiguous', doubt);
  return read;
}
