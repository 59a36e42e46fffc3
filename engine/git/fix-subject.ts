const CONVENTIONAL =
  /^(?:\W*)(fix|bugfix|hotfix|feat|chore|docs?|tests?|ci|build|style|refactor|perf|release|types?)\b[(!:]/i;
const FIX_WORDS = /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|crash(?:es|ing)?|regression)\b/i;
const NOT_BEHAVIOUR =
  /\b(?:typos?|spelling|lint(?:ing|er)?|eslint|prettier|formatting|indentation|whitespace|js ?docs?|docs?|readme|changelog|deps|tests?|ci|merge conflicts?)\b/i;

/** Whether a commit's subject says that it fixes a bug. */
export function isFixSubject(subject: string): boolean {
  const type = CONVENTIONAL.exec(subject)?.[1];
  return (type === undefined ? FIX_WORDS.test(subject) : /fix/i.test(type)) && !NOT_BEHAVIOUR.test(subject);
}
