import { isDenied } from './denial';
import type { Tokens } from './tokens';

/** What the words of a message say about it. */
export interface Wording {
  /** 0 for no failure wording, up to 1 for words that mean an outage, lost data or a bug. */
  weight: number;
  /** The words that gave the weight, in small letters. */
  phrase: string;
  /** Words that mark a failure as expected, the client's own, or already dealt with. */
  excuse: string;
}

export const NO_WORDING: Wording = { weight: 0, phrase: '', excuse: '' };

export const [MILD, FAILURE, SEVERE] = [0.35, 0.65, 1];

/** The first three letters of every phrase. Few words begin so, and a message with none of them skips the patterns. */
const OPENINGS = new Uint8Array(1 << 15);

const letter = (code = 0): number => (code > 64 ? code & 31 : 0);

const openingAt = (codes: Uint8Array, at: number): number =>
  (letter(codes[at]) << 10) | (letter(codes[at + 1]) << 5) | letter(codes[at + 2]);

const openingOf = (text: string): number => openingAt(new TextEncoder().encode(text), 0);

/** Spaces part the phrases, `_` is a space within one, and each must begin with three plain characters. */
function anyOf(...lines: string[]): string {
  const phrases = lines.flatMap((line) => line.split(' ')).map((phrase) => phrase.replaceAll('_', ' '));
  for (const phrase of phrases) OPENINGS[openingOf(phrase)] = 1;
  return phrases.join('|');
}

const SEVERE_WORDS = anyOf(
  'out_of_(?:memory|disk|space|sync|connections) oom(?:.?kill\\w*)? heap_limit no_space_left disk_(?:is_)?full',
  'exhausted too_many_(?:open_files|connections|clients) deadlock\\w* corrupt\\w* data_loss segfault segmentation_fault',
  'core_dumped crash(?:ed|ing|loop\\w*)? panic(?:ked)? fatal uncaught\\w* unhandled\\w* unrecoverable outage',
  'giving_up gave_up split.brain lost_quorum quorum_lost stack_overflow call_stack_size read-only_file_system',
  'sig(?:segv|abrt|kill|bus) enospc enomem emfile eaddrinuse econnrefused erofs connection_refused',
  'typeerror referenceerror rangeerror syntaxerror assertionerror is_not_(?:a_function|defined|iterable)',
  'cannot_(?:read|set)_propert\\w+ cannot_find_module is_down are_down went_down memory_leak dead.?letter\\w*',
  'circuit_(?:breaker_)?(?:is_)?(?:open(?:ed)?|tripped) certificate_(?:has_)?expired no_healthy',
  'cannot_allocate_memory unstable_restarts retries_exceeded attempts_exceeded max(?:imum)?_retries_(?:reached|exceeded)',
);
const FAILURE_WORDS = anyOf(
  "fail(?:s|ed|ing|ures?)? errors? errored exceptions? cannot can't couldn't could_not unable_to",
  'timed_out timeouts? refus(?:ed|ing) reject(?:ed|ing) denied unreachable unavailable unresponsive unhealthy',
  'not_respond\\w+ no_response did_not_(?:respond|start|finish|complete) lost broken abort(?:ed|ing) killed died',
  'dropp(?:ed|ing) discard(?:ed|ing) exceed(?:ed|s) overflow\\w* overloaded saturated starv\\w+ stall(?:ed|ing) stuck',
  'hung hang_up violat(?:es|ion|ed) mismatch\\w* inconsistent unexpected(?:ly)? abnormal(?:ly)? rolled_back',
  'is_full queue_full buffer_full pool_full no_(?:available|free|leader|route_to) reset_by_peer bad_gateway',
  'blocked_for leak(?:ed|ing)? exit(?:ed)?_(?:with_)?(?:code|status)[_=:[(]{1,2}[1-9]\\d* went_wrong',
  'exited,_status=[1-9]\\d*(?:/\\w+)? not_(?:reachable|available|writable) no_longer_respond\\w+ at_(?:full_)?capacity',
  'did_not_(?:apply|run|arrive|answer|reply) never_(?:arrived|answered|completed|finished) was_destroyed halted',
  'ran_out running_out low_on_(?:memory|disk|space) unacknowledged undeliverable',
  'econn\\w+ etimedout enotfound enoent eacces eperm epipe ehostunreach enetunreach eai.again',
);
const MILD_WORDS = anyOf(
  'invalid missing not_found degraded disconnected malformed illegal insufficient forbidden unauthori[sz]ed expired',
  'conflict throttl\\w+ lagging behind interrupted too_many backing_off',
);
const EXCUSES = anyOf(
  'deprecat\\w+ experimental\\w* retrying will_retry will_be_retried recovered succeeded reconnected',
  'ignor(?:ed|ing) harmless non-fatal non-critical optional as_expected skipping falling_back using_(?:the_)?default',
  'validation\\w* bad_?request\\w* unauthori[sz]ed\\w* forbidden\\w* not_?found(?:error|exception)',
  'page_not_found route_not_found user_not_found token_(?:has_)?expired session_(?:has_)?expired jwt_expired',
  ...['invalid', 'wrong', 'incorrect', 'bad'].map(
    (word) => `${word}_(?:password|credentials|email|token|input|user\\w*)`,
  ),
  'client_(?:closed|disconnected|aborted) request_aborted already_(?:exists|registered|taken) is_required',
  ...['aborted', 'cancell?ed', 'closed'].map((word) => `${word}_by_(?:the_)?(?:client|user)`),
  'card_(?:was_)?declined favicon robots\\.txt',
);
/** The names of errors are known by their ends. */
const ERROR_NAME = String.raw`\w{2,40}(?:error|exception)`;
const [ROR, ION] = [openingOf('ror'), openingOf('ion')];

// Inside a path, a file name or a longer name, a word says nothing.
const word = (source: string): string => String.raw`(?<![\w/\\-]|\w\.(?=[a-z]+\b))(?:${source})(?![\w/\\-]|\.\w)`;
const TROUBLE = new RegExp(word(`(${SEVERE_WORDS})|(${FAILURE_WORDS}|${ERROR_NAME})|${MILD_WORDS}`), 'g');
const EXCUSE = new RegExp(String.raw`\b(?:${EXCUSES})\b`);

function mayHaveWording({ codes, count, starts, ends }: Tokens): boolean {
  for (let i = 0; i < count; i++) {
    let start = starts[i] as number;
    let end = ends[i] as number;
    while (start < end && (codes[start] as number) < 48) start++;
    while (end > start && (codes[end - 1] as number) < 48) end--;
    if (OPENINGS[openingAt(codes, start)]) return true;
    const ending = end - start > 6 ? openingAt(codes, end - 3) : 0;
    if (ending === ROR || ending === ION) return true;
  }
  return false;
}

/** `tokens` are those of the message. */
export function wordingOf(message: string, tokens: Tokens): Wording {
  if (!mayHaveWording(tokens)) return NO_WORDING;
  const text = message.toLowerCase();
  let weight = 0;
  let phrase = '';
  TROUBLE.lastIndex = 0;
  for (let match = TROUBLE.exec(text); match && weight < SEVERE; match = TROUBLE.exec(text)) {
    const found = match[1] ? SEVERE : match[2] ? FAILURE : MILD;
    // Of two equal words, "error" is the one that says less.
    const better = found > weight || (found === weight && phrase === 'error');
    if (!better || isDenied(text, match[0], match.index)) continue;
    weight = found;
    phrase = match[0];
  }
  const excuse = EXCUSE.exec(text)?.[0] ?? '';
  return weight === 0 && excuse === '' ? NO_WORDING : { weight, phrase, excuse };
}
