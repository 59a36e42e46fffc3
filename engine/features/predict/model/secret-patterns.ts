// What secretlint's rules leave: secrets that have no format of their own, and a few common formats that it lacks.

/** `continues` marks a later piece of a secret that began in an earlier span. */
export interface Span {
  start: number;
  end: number;
  continues?: boolean;
}

/** A name that ends so holds a secret, whatever the value looks like. */
const SECRET_NAME =
  /(?:pass(?:word|wd|phrase|code)|(?:^|_)(?:pass|pwd|pw)|secret|(?:api|access|private|secret|signing|encryption|master|license|account)_?key|(?:api|access|auth|refresh|bearer|bot)_?token)(?:_?(?:value|hash|base64|hex|\d+))?$/;
/** A name that ends so holds one if the value looks random. */
const SUSPECT_NAME = /(?:token|key|auth|authorization|credentials?|salt|signature)(?:_?(?:value|\d+))?$/;

const NAME = String.raw`(?<![\w$-])(?<name>[\w$-]{2,80})`;
const STRING = String.raw`(?<quote>['"\x60])(?<value>(?:\\.|(?!\k<quote>)[^\\\n]){1,4000})\k<quote>`;

/** Each gives a `name` and a `value`. The value is in a lookahead, so that it is searched in its turn. */
const ASSIGNMENTS = [
  // An assignment, a property, a typed field, a comparison, a fallback or an attribute.
  String.raw`${NAME}(?=(?:['"\x60]\]?)?(?:[?!]?: ?[\w |]{1,40}(?==))?\s{0,40}(?::|[!=]?==?|(?:\|\||\?\?)=?)\s{0,80}\{?${STRING})`,
  // A setter, or a header or a variable that is set by name.
  String.raw`\b(?:set|with)(?<name>[A-Z]\w{1,40})\((?=\s{0,80}${STRING})`,
  String.raw`\b(?:set|append|stub)\w{0,20}\(\s{0,80}['"](?<name>[\w-]{2,80})['"],(?=\s{0,80}${STRING})`,
  // A query, a connection string or a flag.
  String.raw`(?:[?&;'"\x60]|--|; )(?<name>[\w-]{2,80})=(?=(?<value>[^\s&;'"\x60\\(){},]{1,4000})(?:[&;'"\x60]| -))`,
  // A line of an environment or YAML file, perhaps numbered. An unquoted value in code is an expression, and ends in a mark.
  String.raw`^(?:[\d +-]{1,12}\|)?[ \t+-]{0,40}(?:export |ENV )?(?<name>[A-Z][A-Z\d_]{1,80})=(?=(?<value>[^\s'"\x60(){}]{1,4000})(?<![;,])$)`,
].map((source) => new RegExp(source, 'dgm'));

/** Each gives a `value` that is a secret wherever it stands. */
const FORMATS = [
  /:\/\/[^\s:/@'"`]{0,200}:(?!\d{1,5}\/)(?<value>[^\s/'"`]{1,400})@[\w[${]/dg,
  /\b(?:Bearer|Basic) (?=[A-Za-z]{0,200}[\d=])(?<value>[\w.~+/-]{16,}={0,2})/dg,
  /(?<![\w-])(?<value>eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg,
  /\b(?<value>(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}|AIza[\w-]{35}|A[KS]IA[A-Z\d]{16}\b)/dg,
  new RegExp(
    String.raw`(?:\bjwt\.(?:sign|verify)|\bcreateHmac)\((?:[^(){},\n]|\{[^{}\n]{0,200}\}){1,200},\s{0,80}${STRING}`,
    'dg',
  ),
];

/** Also where it is joined from several strings, or cut off. */
const PRIVATE_KEY = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?<value>(?:(?!-----)[^(){};]){40,20000})/dg;

/** Filled in later, or code. */
const PLACEHOLDER = /\$\{|\{\{|^<.*>$|^\$[A-Z_]+$|^%\w+%?$|^process\.env\b|^(.)\1*$|\[masked/;
const KEYWORD = /^(?:string|number|object|boolean|function|undefined|null|true|false|include|omit|same-origin)$/;

const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])|-/g, '_').toLowerCase();

const looksRandom = (value: string): boolean =>
  /^[\w+/=.~-]{16,}$/.test(value) && (value.match(/[A-Za-z]\d|\d[A-Za-z]/g)?.length ?? 0) >= 3;

function isSecret(name: string, value: string): boolean {
  const words = snakeCase(name);
  if (!SECRET_NAME.test(words)) return SUSPECT_NAME.test(words) && looksRandom(value);
  const isLabelOrRoute = /\s|^[/#.]/.test(value) && /pass(?:word|phrase|code)|secret|\bkey\b|token/i.test(value);
  return value.length >= 3 && !KEYWORD.test(value) && !isLabelOrRoute && snakeCase(value) !== words;
}

function valuesOf(text: string, pattern: RegExp): (Span & { name: string; value: string })[] {
  return Array.from(text.matchAll(pattern), ({ groups: { name = '', value = '' } = {}, indices }) => {
    const [start = 0, end = 0] = indices?.groups?.value ?? [];
    return { start, end, name, value };
  });
}

/** Only the key's own characters, so that the quotes and operators between its lines stay. */
function privateKeys(text: string): Span[] {
  return valuesOf(text, PRIVATE_KEY)
    .filter(({ value }) => /[A-Za-z\d+/]{40}/.test(value))
    .flatMap(({ start, end, value }) => {
      const pieces = text.startsWith('-----END', end) ? /(?<!\\)[A-Za-z\d+/=]{4,}/g : /(?<!\\)[A-Za-z\d+/=]{40,}/g;
      return Array.from(value.matchAll(pieces), ({ index, 0: piece }, i) => ({
        start: start + index,
        end: start + index + piece.length,
        continues: i > 0,
      }));
    });
}

export function plainSecrets(text: string): Span[] {
  const named = ASSIGNMENTS.flatMap((pattern) => valuesOf(text, pattern)).filter(({ name, value }) =>
    isSecret(name, value),
  );
  const formatted = FORMATS.flatMap((pattern) => valuesOf(text, pattern));
  return [...[...named, ...formatted].filter(({ value }) => !PLACEHOLDER.test(value)), ...privateKeys(text)];
}
