import { testCases } from './cases';

testCases('assignment-to-constant', {
  firm: {
    'a counter declared with const': `
      export function count(rows) {
        const total = 0;
        for (const row of rows) total += row.size; // !
        return total;
      }`,
    'the index of a for loop': `
      export function print(rows) {
        for (const i = 0; i < rows.length; i++) console.log(rows[i]); // !
      }`,
    'a destructured option given a default': `
      export function page(query) {
        const { limit } = query;
        if (!limit) limit = 20; // !
        return limit;
      }`,
    'an import': `
      import { locale } from 'i18n';
      export function setLocale(next) {
        locale = next; // !
      }`,
  },
  harmless: {
    'a property of a constant': `
      const state = { count: 0 };
      export const bump = () => state.count++;`,
    'a parameter that shadows a constant': `
      const limit = 10;
      export const cap = limit;
      export function page(limit) {
        limit = limit || 20;
        return limit;
      }`,
    'the constant of a for-of loop': `
      export function print(rows) {
        for (const [key, value = 0] of rows) console.log(key, value);
      }`,
  },
});
