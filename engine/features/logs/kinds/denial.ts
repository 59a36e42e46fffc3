const DENIED_BEFORE =
  /(?:(?:^|[,:;(|-] ?|\b(?:with|and|had) )0|\b(?:no|none|zero|without|not|never|non|on|if|recovered from))(?: (?:new|any|\w+ed|\w+s))? $/;
const DENIED_AFTER =
  /^["']?(?: count| rate)?(?: ?[=:] ?| is )["']?(?:0(?:\.0+)?%?|null|undefined|false|none|nil|<nil>|\[\]|\{\}|""|'')(?![\w.]\w|\w)/;
/** Names of settings and parts of a program: "error handler", but not "error handling the request". */
const NAMES_A_THING =
  /^(?: (?:handl|report|track|monitor|logg|detect)(?:[eo]rs?\b|ion\b|ing(?: (?:is|was|on|off|for|to|via|with|\w+ed|\w+ware|ready|active)\b|$|\W\W))| (?:page|boundar|middleware|logs?\b|polic|threshold|budget|recovery|fast\b|queue (?:is )?empty)|(?: \w+)? (?:configured|enabled|disabled|installed|initiali[sz]ed|cleared|resolved)\b)/;
/** These are followed by a verb, so "cannot log in" names no log. */
const TAKES_A_VERB = /(?:not|n't| to)$/;
const SETS_A_TIMEOUT = /^["']?(?: ?[=:] ?| (?:is |set to |to )?)\d/;
const DROPS_A_TABLE = /^ (?:temp\w* )?(?:table|index|column|view|constraint)\b/;
/** The object of routine work: "purged 3 failed jobs", "registered a handler for uncaughtException". */
const CHORE =
  /^(?:\[[^\]]{0,60}\]:? )?(?:(?:re)?load|register|install|configur|enabl|initiali[sz]|attach|purg|prun|clean|clear|remov|delet|archiv|check|scann)(?:ed|ing) (?!.*(?:[,;:(]| - |\b(?:but|with|after|because|due|despite|while|when)\b))/;
const BEFORE_A_NOUN =
  /^ (?!(?:to|with|after|because|due|for|on|in|at|by|while|when|during|from|and|again|out)\b)[a-z]+s\b/;
const AWAITED = /\b(?:for|and) $/;
/** What a person typed, or a title. A quoted error follows a colon, an equals sign or a verb of answering. */
const QUOTED =
  /\b(?:for|query|search|subject|title|titled|named|email|template|comment|article|post|ticket)[=:]? ?"[^"]*$/;

/** True where a phrase of failure, at `start` of a message in small letters, reports none. */
export function isDenied(text: string, phrase: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 60), start);
  const after = text.slice(start + phrase.length, start + phrase.length + 30);
  if (DENIED_AFTER.test(after) || DENIED_BEFORE.test(before.slice(-30))) return true;
  // "Found 0 errors" and "found 0 stalled jobs" count them, while "worker 0 failed" names one.
  if (before.endsWith(' 0 ') && (phrase.endsWith('s') || BEFORE_A_NOUN.test(after))) return true;
  // After an odd number of quotes, the last one opens a quotation.
  if (QUOTED.test(before) && text.slice(0, start).split('"').length % 2 === 0) return true;
  if (TAKES_A_VERB.test(phrase)) return false;
  if ((BEFORE_A_NOUN.test(after) || AWAITED.test(before)) && CHORE.test(text.slice(0, start))) return true;
  if (phrase.startsWith('timeout')) return SETS_A_TIMEOUT.test(after);
  if (phrase.startsWith('dropp')) return DROPS_A_TABLE.test(after);
  return !/(?:ed|ing)$/.test(phrase) && NAMES_A_THING.test(after);
}
