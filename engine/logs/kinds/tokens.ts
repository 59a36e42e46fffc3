/** The hash of every token that is plainly a value: a number, an id, an address, a path, a date. */
export const VALUE = 0;

const MAX_TOKENS = 128;

const [BREAK, DIGIT, HEX, LOWER, UPPER, DOT, SLASH, AT, JOINER] = [0, 1, 2, 4, 8, 16, 32, 64, 128];

const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  const patterns = {
    [DIGIT]: /\d/,
    [HEX]: /[a-f]/,
    [LOWER]: /[g-z]/,
    [UPPER]: /[A-Z]/,
    [DOT]: /\./,
    [SLASH]: /[/\\]/,
    [AT]: /@/,
    [JOINER]: /[-_$%+~*#]/,
  };
  return Number(Object.entries(patterns).find(([, pattern]) => pattern.test(char))?.[0] ?? BREAK);
});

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

const hashes = (words: string): Set<number> => new Set(words.split(' ').map(hashOf));
const CALENDAR = hashes('Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec');
const UNITS = hashes('B KB MB GB TB kB KiB MiB GiB ms s sec ns');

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

  /** In a `route` each part of a path is a token, as there the path is what the message is about. */
  read(text: string, route: boolean): void {
    const { length } = text;
    let count = 0;
    let zeros = 0;
    for (let at = 0; at < length && count < MAX_TOKENS; at++) {
      const start = at;
      let hash = 7;
      let seen = 0;
      let digits = 0;
      let dots = 0;
      let loneDigit = false;
      let previous = BREAK;
      for (; at < length; at++) {
        const code = text.charCodeAt(at);
        const kind = code < 128 ? (CLASSES[code] as number) : LOWER;
        if (kind === BREAK || (route && kind === SLASH)) break;
        if (kind === DIGIT) {
          digits++;
          if ((previous & (HEX | LOWER | UPPER)) === 0) loneDigit = true;
        } else if (kind === DOT) dots++;
        hash = Math.imul(hash ^ code, 16777619);
        seen |= previous = kind;
      }
      const size = at - start;
      // A query string is one value, whatever it holds.
      const query = route && text.charCodeAt(at) === 63;
      if ((seen & (DIGIT | HEX | LOWER | UPPER)) !== 0) {
        hash = hash >> 2 || 1;
        const isValue =
          loneDigit ||
          digits > 1 ||
          (seen & SLASH) !== 0 ||
          (seen & (AT | DOT)) === (AT | DOT) ||
          (size >= 7 && (seen & ~(DIGIT | HEX)) === 0 && (digits > 0 || size > 7)) ||
          (dots > 1 && (seen & UPPER) === 0 && previous !== DOT) ||
          (size <= 3 &&
            ((seen & UPPER && CALENDAR.has(hash)) ||
              (count > 0 && this.hashes[count - 1] === VALUE && UNITS.has(hash))));
        if (size <= 2 && text.charCodeAt(start) === 48 && digits === 1) zeros |= 1 << (count % 31);
        this.hashes[count] = isValue ? VALUE : hash;
        this.starts[count] = start;
        this.ends[count++] = at;
      }
      if (query) while (at < length && text.charCodeAt(at) !== 32) at++;
    }
    this.count = count;
    this.zeros = zeros;
  }

  /** True for a value that follows another. A run of values is one slot of a template, however long. */
  repeatsValue(i: number): boolean {
    return i > 0 && this.hashes[i] === VALUE && this.hashes[i - 1] === VALUE;
  }
}
