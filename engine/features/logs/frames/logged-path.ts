const BUILD_FOLDER =
  /^(?:dist|build|out|lib|\.next|\.nuxt|\.output|\.svelte-kit|\.webpack|\.build|compiled|es|esm|cjs)$/;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The parts of a path from any system, without the prefix of a URL or a bundler. */
export function partsOf(logged: string): string[] {
  // A CI service masks a secret as `***`, which may be a folder's name or the slash itself.
  const slashed = logged.replace(/\\+|\*{3}/g, '/').replace(/\?[^/]*$/, '');
  const path = (/^(?:file|https?):/.test(slashed) ? decoded(slashed) : slashed)
    .replace(
      /^.*?\b(?:webpack(?:-internal)?|turbopack):\/+(?:(?:[^/]+\/){1,2}(?=\.\.?\/))?|^https?:\/\/[^/]*|^[a-z][\w+-]+:\/+/,
      '',
    )
    .replace(/^\/?(?:@fs|\[project\])\//, '');
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.' && !/^[A-Za-z]:$/.test(part)) parts.push(part);
  }
  return parts;
}

export const isBuildFolder = (part: string): boolean => BUILD_FOLDER.test(part);

/** What a source file and its compiled form have in common: no extension, and neither `src` nor `dist`. */
export const stemOf = (parts: readonly string[]): string[] =>
  parts
    .map((part, i) => (i === parts.length - 1 ? part.replace(/\.\w+$/, '') : part))
    .filter((part, i) => i === parts.length - 1 || !(isBuildFolder(part) || part === 'src' || part === 'source'));

/** How many parts two paths share at their ends. */
export function sharedEnd(a: readonly string[], b: readonly string[], ignoreCase = false): number {
  const same = (x = '', y = ''): boolean => x === y || (ignoreCase && x.toLowerCase() === y.toLowerCase());
  let shared = 0;
  while (shared < a.length && shared < b.length && same(a.at(-1 - shared), b.at(-1 - shared))) shared++;
  return shared;
}
