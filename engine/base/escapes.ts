const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{0*([\da-fA-F]{2})\}|\\)/g;

/** For a text search: source in which no letter, digit, `_` or `$` is written as an escape. */
export const withPlainNames = (text: string): string =>
  text.replace(ESCAPE, (escape, two?: string, four?: string, braced?: string) => {
    const character = String.fromCharCode(parseInt(two ?? four ?? braced ?? '0', 16));
    return /[\w$]/.test(character) ? character : escape;
  });
