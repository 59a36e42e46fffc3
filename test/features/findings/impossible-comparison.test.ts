import { testCases } from './cases';

testCases('impossible-comparison', {
  firm: {
    'a parameter that hides the outer one': `
      export const pair = (ours, theirs) => ours.map((row) => theirs.find((row) => row.id === row.id)); // !`,
  },
  leads: {
    'a search that may be skipped': `
      export const failed = (job) => job.steps?.findIndex((step) => step.error) !== -1; // !`,
    'a branch that repeats a test': `
      export function label(kind) {
        if (kind === 'z' || kind === 'a') return 1;
        else if (kind === 'b') return 2;
        else if ((kind) === "a") return 3; // !
      }`,
  },
  harmless: {
    'the test for NaN, and calls that may differ': `
      export const odd = (value, next) => value !== value || next() === next();`,
  },
});
