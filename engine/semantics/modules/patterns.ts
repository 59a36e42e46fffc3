import picomatch from 'picomatch';
import { comparePaths } from '../../base/paths';

/** The entry of a `paths`, `exports` or `imports` table that fits a name: the exact one, else the longest prefix. */
export function bestPattern(keys: readonly string[], name: string): { key: string; star: string } | undefined {
  if (keys.includes(name)) return { key: name, star: '' };
  let best: { key: string; star: string; rank: number } | undefined;
  for (const key of keys) {
    const at = key.indexOf('*');
    const suffix = key.slice(at + 1);
    if (at < 0 || name.length < key.length - 1 || !name.startsWith(key.slice(0, at)) || !name.endsWith(suffix))
      continue;
    const rank = at * 1000 + suffix.length;
    if (!best || rank > best.rank) best = { key, star: name.slice(at, name.length - suffix.length), rank };
  }
  return best;
}

export const withStar = (target: string, star: string): string => target.split('*').join(star);

/** `@scope/name/a/b` as `['@scope/name', 'a/b']`. */
export function splitPackage(specifier: string): [name: string, subpath: string] {
  const parts = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return [parts.slice(0, length).join('/'), parts.slice(length).join('/')];
}

/** The files that fit a list of globs, in which `!` excludes. `place` gives the path of a glob's literal start. */
export function globbed(files: Iterable<string>, globs: readonly string[], place: (base: string) => string): string[] {
  const tests = globs.map((each) => {
    const { prefix, base, glob, negated } = picomatch.scan(each.slice(0, 1000));
    const start = place(prefix.replace('!', '') + base);
    const inside = start && `${start}/`;
    const matches = glob ? picomatch(glob) : undefined;
    const fits = (file: string): boolean =>
      matches ? file.startsWith(inside) && matches(file.slice(inside.length)) : file === start;
    return { negated, fits };
  });
  const fitting = (file: string, negated: boolean): boolean =>
    tests.some((test) => test.negated === negated && test.fits(file));
  return [...files].filter((file) => fitting(file, false) && !fitting(file, true)).sort(comparePaths);
}
