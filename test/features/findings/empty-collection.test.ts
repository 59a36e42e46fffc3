import { testCases } from './cases';

testCases('empty-collection', {
  leads: {
    'a percentage, and a share of a sum': `
      export const rate = (stats) => (stats.sales / stats.clicks) * 100; // !
      export function shares(weights) {
        const total = weights.reduce((a, b) => a + b, 0);
        return weights.map((weight) => weight / total); // !
      }`,
    'reduce with no initial value': `
      export const latest = (rows) => rows.reduce((a, b) => (a.time > b.time ? a : b)); // !`,
    'a mean': `
      export const mean = (sum, rows) => sum / rows.length; // !`,
  },
  harmless: {
    'a total that is tested': `
      export const rate = (sales, clicks) => (clicks > 0 ? (sales / clicks) * 100 : 0);
      export const orZero = (sales, clicks) => (sales / clicks) * 100 || 0;`,
    'lists that are tested, seeded or looped over': `
      export const mean = (sum, rows) => (rows.length === 0 ? 0 : sum / rows.length);
      export const total = (rows) => rows.reduce((a, b) => a + b, 0);
      export const shares = (rows) => rows.map((_, index) => index / rows.length);`,
  },
});
