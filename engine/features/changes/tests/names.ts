import path from 'node:path';

const TEST_SUFFIX = /(?:[._-](?:test|spec)s?|\.(?:e2e|cy))$/i;
const TEST_FOLDER = /(?:^|\/)(?:__tests?__|tests?|specs?)\//i;
const SUPPORT_FOLDER = /(?:^|\/)_*(?:fixtures?|mocks?|examples?|helpers?|utils?|support|setup|bench(?:marks?)?)_*\//i;

/** Words that are in so many paths that sharing one means nothing. */
const FILLER = /^(?:src|lib|source|packages|app|index|tests?|specs?|unit|js|ts)$/;

export const hasTestSuffix = (file: string): boolean => TEST_SUFFIX.test(path.posix.parse(file).name);

/** Where a runner that takes whole folders would pick it up. */
export const isInTestFolder = (file: string): boolean => TEST_FOLDER.test(file) && !SUPPORT_FOLDER.test(file);

/** What a source file and its test have in common: `orderservice` for `order-service.ts` and `OrderService.test.ts`. */
export function subjectOf(file: string): string {
  const { dir, name } = path.posix.parse(file);
  const stem = name.replace(TEST_SUFFIX, '').replace(/\.(?:unit|int|integration|e2e)$|^test[-_]/, '');
  const subject = stem === 'index' || stem === 'test' ? (folderOf(`${dir}/x`).split('/').at(-1) ?? '') : stem;
  return subject.toLowerCase().replace(/[-_.]/g, '');
}

/** Its folder, without the parts that only tell source from tests: the same for `src/a/x.ts` and `test/a/x.ts`. */
export function folderOf(file: string): string {
  const folders = file.split('/').slice(0, -1);
  return folders.filter((name) => !/^(?:|src|lib|source|_*tests?_*|specs?|unit)$/i.test(name)).join('/');
}

/** The telling words of a path or a name, in the singular. */
export function wordsOf(text: string): Set<string> {
  const words = text
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u);
  return new Set(words.filter((word) => word.length > 2 && !FILLER.test(word)).map((word) => word.replace(/s$/, '')));
}
