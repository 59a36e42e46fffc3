/** A text search for the names that a file may put on a global. */

const WORD = /[\w$]+/g;
const QUOTED = /(?<=['"`])[\w$]+(?=['"`])/g;

/** A member that is assigned to, or that a comment or a cast follows. */
const ASSIGNED =
  /[.'"`](?=(?:\s*(?:\/\/.{0,500}$|\/\*(?:(?!\*\/)[^]){0,500}\*\/)){0,9}\s*([\w$]+)['"`\s\])!]*(?:(?:\|\||\?\?)?=(?!=)|\/[*/]|(?<![\w$])(?:as|satisfies)\b))/gm;

const COMMENT_OR_TEMPLATE = /\/\*[^]*?(?:\*\/|$)|\/\/.*|`(?:[^`\\]|\\[^])*`?/g;
const MODULE_STATEMENT =
  /^(?:(?:import|export)\s+[\w${*'"]|(?:module\.)?exports\b[\w$.]* =|(?:const|let|var) [^=\n(]{1,200}= require\()/m;

/** Those names, among others. Each top-level name of a script is a global, and any file may be one that shows no module's statement. */
export function searchGlobalWrites(text: string): string[] {
  if (!MODULE_STATEMENT.test(text.replace(COMMENT_OR_TEMPLATE, ' '))) return text.match(WORD) ?? [];
  const assigned = Array.from(text.matchAll(ASSIGNED), ([, name = '']) => name);
  return text.includes('defineProperty') ? [...assigned, ...(text.match(QUOTED) ?? [])] : assigned;
}
