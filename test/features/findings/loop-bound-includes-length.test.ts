import { testCases } from './cases';

testCases('loop-bound-includes-length', {
  firm: {
    'an element that spoils a sum': `
      export function total(prices) {
        let sum = 0;
        for (let i = 0; i <= prices.length; i++) sum += prices[i]; // !
        return sum;
      }`,
    'an index that runs up to the length': `
      export function total(items) {
        let sum = 0;
        for (let i = 0; i <= items.length; i++) sum += items[i].price; // !
        return sum;
      }`,
    'a countdown that starts at the length': `
      export function closeAll(tabs) {
        for (let i = tabs.length; i >= 0; i--) tabs[i].close(); // !
      }`,
    'a length kept in a variable': `
      export function print(rows) {
        for (let i = 0, count = rows.length; i <= count; i++) console.log(rows[i].id); // !
      }`,
    'a member list': `
      export class Cart {
        clear() {
          for (let i = 0; this.items.length >= i; i += 1) this.items[i].remove(); // !
        }
      }`,
  },
  harmless: {
    'a bound of the length less one': `
      export function print(rows) {
        for (let i = 0; i <= rows.length - 1; i++) console.log(rows[i].id);
      }`,
    'counting from one': `
      export function print(rows) {
        for (let i = 1; i <= rows.length; i++) console.log(i, rows[i - 1].id);
      }`,
    'a last round that flushes': `
      export function words(text) {
        const found = [];
        let start = 0;
        for (let i = 0; i <= text.length; i++) {
          if (i === text.length || text[i] === ' ') {
            found.push(text.slice(start, i));
            start = i + 1;
          }
        }
        return found;
      }`,
    'the table of an edit distance': `
      export function firstColumn(word) {
        const table = [];
        for (let i = 0; i <= word.length; i++) table[i] = [i];
        return table;
      }`,
    'a last element that is tested': `
      export function gaps(rows, show) {
        for (let i = 0; i <= rows.length; i++) {
          const row = rows[i];
          show(row ? row.id : 'end');
        }
      }`,
    'every prefix of a list': `
      export function prefixes(parts) {
        const found = [];
        for (let i = 0; i <= parts.length; i++) found.push(parts.slice(0, i));
        return found;
      }`,
  },
  unproven: {
    'an element that a filter keeps out': `
      export function multiples(texts, step) {
        const found = [];
        for (let i = 0; i <= texts.length; i++) {
          const value = parseInt(texts[i], 10);
          if (value % step === 0) found.push(value);
        }
        return found;
      }`,
    'an element that is only searched for': `
      export function common(text, title) {
        const words = text.split(' ');
        const known = title.split(' ');
        for (let i = 0; i <= words.length; i++) if (!known.includes(words[i])) return i;
      }`,
  },
});
