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

const anyOf = (...lines: string[]): string => lines.join(' ').split(' ').join('|').replaceAll('_', ' ');

const SEVERE_WORDS = anyOf(
  'out_of_(?:memory|disk|space|sync|connections) oom(?:.?kill\\w*)? heap_limit no_space_left disk_(?:is_)?full',
  'exhausted too_many_(?:open_files|connections|clients) deadlock\\w* corrupt\\w* data_loss segfault segmentation_fault',
  'core_dumped crash(?:ed|ing|loop\\w*)? panic(?:ked)? fatal uncaught\\w* unhandled\\w* unrecoverable outage',
  'giving_up gave_up split.brain lost_quorum quorum_lost stack_overflow call_stack_size read-only_file_system',
  'sig(?:segv|abrt|kill|bus) e(?:nospc|nomem|mfile|addrinuse|connrefused|rofs) connection_refused',
  '(?:type|reference|range|syntax|assertion)error is_not_(?:a_function|defined|iterable) cannot_(?:read|set)_propert\\w+',
  'cannot_find_module (?:is|are|went)_down circuit_(?:breaker_)?(?:is_)?(?:open(?:ed)?|tripped) memory_leak',
  'certificate_(?:has_)?expired (?:retries|attempts)_exceeded max(?:imum)?_retries no_healthy dead.?letter\\w*',
);
const FAILURE_WORDS = anyOf(
  "fail(?:s|ed|ing|ures?)? errors? errored \\w{2,40}(?:error|exception) exceptions? cannot can't couldn't could_not unable_to",
  'timed_out timeouts? refus(?:ed|ing) reject(?:ed|ing) denied unreachable unavailable unresponsive unhealthy',
  'not_respond\\w+ no_response did_not_(?:respond|start|finish|complete) lost broken abort(?:ed|ing) killed died',
  'dropp(?:ed|ing) discard(?:ed|ing) exceed(?:ed|s) overflow\\w* overloaded saturated starv\\w+ stall(?:ed|ing) stuck hung',
  'hang_up violat(?:es|ion|ed) mismatch\\w* inconsistent unexpected(?:ly)? abnormal(?:ly)? rolled_back (?:is|queue|buffer|pool)_full',
  'no_(?:available|free|leader|route_to) reset_by_peer bad_gateway blocked_for leak(?:ed|ing)?',
  'exit(?:ed)?_(?:with_)?(?:code|status)[_=:]{1,2}[1-9]\\d* e(?:conn\\w+|timedout|notfound|noent|acces|perm|pipe|hostunreach|netunreach|ai.again)',
);
const MILD_WORDS = anyOf(
  'invalid missing not_found degraded disconnected malformed illegal insufficient forbidden unauthori[sz]ed expired',
  'conflict throttl\\w+ lagging behind interrupted',
);
const EXCUSES = anyOf(
  'deprecat\\w+ experimental\\w* retrying will_retry will_be_retried recovered succeeded reconnected resolved_itself',
  'ignor(?:ed|ing) harmless non-fatal non-critical optional as_expected skipping falling_back using_(?:the_)?default',
  'validation\\w* bad_?request\\w* unauthori[sz]ed\\w* forbidden\\w* not_?found(?:error|exception) (?:page|route|user)_not_found',
  '(?:invalid|wrong|incorrect|bad)_(?:password|credentials|email|token|input|user\\w*|coupon) (?:token|session|jwt)_(?:has_)?expired',
  'client_(?:closed|disconnected|aborted) (?:aborted|cancell?ed|closed)_by_(?:the_)?(?:client|user) request_aborted',
  'already_(?:exists|registered|taken) is_required card_(?:was_)?declined favicon robots\\.txt',
);

// Inside a path, a file name or a longer name, a word says nothing.
const word = (source: string): string => String.raw`(?<![\w/\\-]|\w\.(?=[a-z]+\b))(?:${source})(?![\w/\\-]|\.\w)`;
const TROUBLE = new RegExp(word(`(${SEVERE_WORDS})|(${FAILURE_WORDS})|${MILD_WORDS}`), 'g');
const EXCUSE = new RegExp(String.raw`\b(?:${EXCUSES})\b`);

const DENIED_BEFORE =
  /(?:(?<![\w.:=]|(?:worker|node|shard|job|#) )0|\b(?:no|zero|without|not|never|non|on|if))(?: (?:new|any|\w+ed|\w+s))? $/;
const DENIED_AFTER =
  /^["']?(?: count| rate)?(?: ?[=:] ?| is )["']?(?:0(?:\.0+)?%?|null|undefined|false|none|nil|<nil>|\[\]|\{\}|""|'')(?![\w.]\w|\w)/;
/** Names of settings and parts of a program: "timeout=30", "error handler". */
const NAMES_A_THING =
  /^ (?:handl|report|track|monitor|page|boundar|middleware|log|polic|threshold|budget|detect|recovery|queue (?:is )?empty)/;
const SETS_A_TIMEOUT = /^["']?(?: ?[=:] ?| (?:is |set to |to )?)\d/;

function isDenied(text: string, phrase: string, start: number): boolean {
  const after = text.slice(start + phrase.length, start + phrase.length + 30);
  if (DENIED_AFTER.test(after) || DENIED_BEFORE.test(text.slice(Math.max(0, start - 30), start))) return true;
  return phrase.startsWith('timeout')
    ? SETS_A_TIMEOUT.test(after)
    : !/(?:ed|ing)$/.test(phrase) && NAMES_A_THING.test(after);
}

export function wordingOf(message: string): Wording {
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
