const TEST_FOLDER =
  /(?:^|\/)(?:__\w*(?:tests?|mocks?|fixtures?|snapshots?)\w*__|_?(?:tests?|specs?|e2e|cypress|fixtures?|mocks|examples|playgrounds?|benchmarks?)|test[-_]?(?:utils?|helpers?|data|cases|[rR]esources|[fF]ixtures|d|dts)|\w+[-_]tests|(?:unit|integration|e2e|dts)[-_]test)\//;

/** Deeper down these name features, such as a library's own mocking API or a `Tests` component. */
const TOP_TEST_FOLDER = /^(?:(?:packages|apps)\/[^/]+\/)?(?:tests?|mock|examples?|samples?|demos?|bench)\//i;

const TEST_FILE =
  /(?:[._-](?:test|spec)s?|\.(?:test-d|e2e|cy|bench|stories|story|mocks?|fixtures?)|(?:^|\/)(?:tests?|setup-?[tT]ests|test[-_]?(?:[uU]tils?|[hH]elpers?|[sS]etup)))\.\w+$/;

/** Tests by path convention. Fixtures, examples and mocks count with them: none of them runs in production. */
export function isTestPath(file: string): boolean {
  return TEST_FOLDER.test(file) || TOP_TEST_FOLDER.test(file) || TEST_FILE.test(file);
}
