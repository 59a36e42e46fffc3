/** The hash of every token that is plainly a value: a number, an id, an address, a path, a date. */
export const VALUE = 0;

const MAX_TOKENS = 128;
const MAX_LENGTH = 1024;

const encoder = new TextEncoder();

/** An enum, because the bundler writes its members out as numbers, which the loop below needs for its speed. */
const enum Char {
  Break = 0,
  Digit = 1,
  Hex = 2,
  Lower = 4,
  Upper = 8,
  Dot = 16,
  Slash = 32,
  At = 64,
  Joiner = 128,
  Letter = Hex | Lower | Upper,
}

const MEMBERS: [Char, RegExp][] = [
  [Char.Digit, /\d/],
  [Char.Hex, /[a-f]/],
  [Char.Lower, /[g-z]/],
  [Char.Upper, /[A-Z]/],
  [Char.Dot, /\./],
  [Char.Slash, /[/\\]/],
  [Char.At, /@/],
  [Char.Joiner, /[-_$%+~*#]/],
];

const CLASSES = Uint8Array.from({ length: 256 }, (_, code) =>
  code > 127 ? Char.Lower : (MEMBERS.find(([, chars]) => chars.test(String.fromCharCode(code)))?.[0] ?? Char.Break),
);
const ROUTE_CLASSES = CLASSES.map((kind) => (kind === Char.Slash ? Char.Break : kind));

export const mix = (hash: number, value: number): number => {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
};

export function hashOf(text: string): number {
  let hash = 7;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 16777619);
  // Thirty bits, which V8 stores without a box.
  return hash >> 2 || 1;
}

/** A set of short words, by their hashes. Nearly every word is not in it, which a table says faster than a `Set` does. */
function shortWords(words: string): (hash: number) => boolean {
  const members = new Set(words.split(' ').map(hashOf));
  const mayHave = new Uint8Array(4096);
  for (const hash of members) mayHave[hash & 4095] = 1;
  return (hash) => mayHave[hash & 4095] === 1 && members.has(hash);
}

const isCalendar = shortWords('Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec');
const isUnit = shortWords('B KB MB GB TB kB KiB MiB GiB ms s sec ns us min');

/**
 * The tokens of one message, in arrays that are used again for the next. This runs for every line of a log, so it
 * makes no strings.
 */
export class Tokens {
  count = 0;
  readonly hashes = new Int32Array(MAX_TOKENS);
  readonly starts = new Uint16Array(MAX_TOKENS);
  readonly ends = new Uint16Array(MAX_TOKENS);
  /** Which of the first tokens are the number 0, which is what tells "0 errors" from "12 errors". */
  zeros = 0;

  /** The message, a byte for each character. V8 has many kinds of string, and reads their characters slowly. */
  readonly codes = new Uint8Array(MAX_LENGTH + 4);
  private readonly window = this.codes.subarray(0, MAX_LENGTH);

  /** In a `route` each part of a path is a token, as there the path is what the message is about. */
  read(text: string, route: boolean): void {
    const { codes, hashes, starts, ends } = this;
    const classes = route ? ROUTE_CLASSES : CLASSES;
    const length = this.load(text);
    let count = 0;
    let zeros = 0;
    for (let at = 0; at < length && count < MAX_TOKENS; at++) {
      const start = at;
      let hash = 7;
      let seen = 0;
      let code = codes[at] as number;
      for (let kind = classes[code] as number; kind !== Char.Break; kind = classes[code] as number) {
        hash = Math.imul(hash ^ code, 16777619);
        seen |= kind;
        code = codes[++at] as number;
      }
      if (seen & (Char.Digit | Char.Letter)) {
        hash = hash >> 2 || 1;
        const size = at - start;
        const plainWord = seen & (Char.Lower | Char.Upper) && !(seen & (Char.Digit | Char.Slash | Char.Dot));
        let isValue = !(seen & Char.Letter) || (!plainWord && this.isValue(start, at, seen));
        // A group of a MAC or IPv6 address.
        if (size <= 4 && !isValue && seen <= (Char.Digit | Char.Hex))
          isValue = (start > 0 && codes[start - 1] === 58) || (code === 58 && codes[at + 1] !== 32);
        if (size <= 3 && !isValue)
          isValue =
            (count > 0 && hashes[count - 1] === VALUE && isUnit(hash)) ||
            ((seen & Char.Upper) !== 0 && isCalendar(hash));
        if (size <= 2 && codes[start] === 48) zeros |= 1 << (count % 31);
        hashes[count] = isValue ? VALUE : hash;
        starts[count] = start;
        ends[count++] = at;
      }
      // A query string is one value, whatever it holds.
      if (code === 63 && route) while (at < length && codes[at] !== 32) at++;
    }
    this.count = count;
    this.zeros = zeros;
  }

  private load(text: string): number {
    const { codes } = this;
    const { read, written } = encoder.encodeInto(text, this.window);
    const length = Math.min(text.length, MAX_LENGTH);
    if (read !== written || read < length) {
      for (let at = 0; at < length; at++) {
        const code = text.charCodeAt(at);
        codes[at] = code < 128 ? code : 128 | (code ^ (code >> 7));
      }
    }
    codes[length] = codes[length + 1] = 0;
    return length;
  }

  /** One digit after a letter is part of a name, as in `oauth2`. */
  private isValue(start: number, end: number, seen: number): boolean {
    if (seen & Char.Slash || (seen & Char.At && seen & Char.Dot)) return true;
    if (!(seen & ~(Char.Digit | Char.Hex)) && end - start >= (seen & Char.Digit ? 7 : 8)) return true;
    let digits = 0;
    let dots = 0;
    let previous = 0;
    for (let at = start; at < end; at++) {
      const kind = CLASSES[this.codes[at] as number] as number;
      if (kind === Char.Digit && (digits++ > 0 || !(previous & Char.Letter))) return true;
      if (kind === Char.Dot) dots++;
      previous = kind;
    }
    // A host's name, which a port may follow.
    const hasPort = this.codes[end] === 58 && CLASSES[this.codes[end + 1] as number] === Char.Digit;
    return previous !== Char.Dot && dots > (hasPort ? 0 : 1) && !(seen & Char.Upper);
  }

  /** True for a value that follows another. A run of values is one slot of a template, however long. */
  repeatsValue(i: number): boolean {
    return i > 0 && this.hashes[i] === VALUE && this.hashes[i - 1] === VALUE;
  }
}
