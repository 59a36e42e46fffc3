import { testCases } from './cases';

testCases('empty-collection', {
  leads: {
    'reduce with no initial value': `
      export const latest = (rows) => rows.reduce((a, b) => (a.time > b.time ? a : b)); // !`,
    'a mean': `
      export const mean = (sum, rows) => sum / rows.length; // !`,
  },
  harmless: {
    'lists that are tested, seeded or looped over': `
      export const mean = (sum, rows) => (rows.length === 0 ? 0 : sum / rows.length);
      export const total = (rows) => rows.reduce((a, b) => a + b, 0);
      export const shares = (rows) => rows.map((_, index) => index / rows.length);`,
  },
});
