import { testCases } from './cases';

testCases('method-on-wrong-type', {
  firm: {
    'a text that was overwritten with a number': `
      export function width(style) {
        let size = style.width;
        if (!size) {
          size = 0;
          return size.replace('px', ''); // !
        }
        return size;
      }`,
    'push on a set': `
      export function tags(posts) {
        const seen = new Set();
        for (const post of posts) seen.push(post.tag); // !
        return seen;
      }`,
    'a number that became text': `
      export function price(cents) {
        const amount = (cents / 100).toFixed(2);
        return amount.toFixed(0); // !
      }`,
  },
  harmless: {
    'a test for an array': `
      export function parts(input) {
        const value = String(input);
        return Array.isArray(value) && value.map(Number);
      }`,
    'a definition of unknown type also reaches the call': `
      export function width(style) {
        let size = 0;
        if (style.width) size = style.width;
        return style.width ? size.replace('px', '') : size;
      }`,
    'a type test in between': `
      export function show(flag) {
        let value = 0;
        if (flag) value = 'auto';
        return typeof value === 'string' ? value.toUpperCase() : value;
      }`,
    'a method that the object is given': `
      export function stack() {
        const items = {};
        items.push = (item) => item;
        return items.push(1);
      }`,
    'a callback replaces the value': `
      export function last(lines) {
        let found = false;
        lines.forEach((line) => (found = line));
        return found.trim();
      }`,
    'a method that the project adds to a prototype': {
      'extend.js': `
        Number.prototype.pad = function (size) { return String(this).padStart(size, '0'); };`,
      'main.js': `
        export function first() {
          const page = 1;
          return page.pad(2);
        }`,
    },
  },
  unproven: {
    'the result of a method that is known by its name alone': `
      export function crop(image) {
        const cropped = image.trim();
        return cropped.flat();
      }`,
  },
});
