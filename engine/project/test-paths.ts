const TEST_FOLDER =
  /(?:^|\/)(?:__\w*(?:tests?|mocks?|fixtures?|snapshots?)\w*__|tests?|specs?|e2e|cypress|fixtures?|mocks?|examples?|playgrounds?|bench(?:marks?)?|test[-_]?(?:utils?|helpers?|data|cases|d|dts)|(?:unit|integration|e2e|dts)[-_]tests?)\//i;
const TEST_FILE =
  /(?:[._-](?:test|spec)s?|\.(?:test-d|e2e|cy|bench|stories|story|mocks?|fixtures?)|(?:^|\/)(?:tests?|setup-?tests|test[-_]?(?:utils?|helpers?|setup)))\.\w+$/i;

/** Tests by path convention. Fixtures, examples and mocks count with them: none of them runs in production. */
export function isTestPath(file: string): boolean {
  return TEST_FOLDER.test(file) || TEST_FILE.test(file);
}
