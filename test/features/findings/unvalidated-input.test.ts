import { testCases } from './cases';

testCases('unvalidated-input', {
  leads: {
    "an item's name": `
      export const matching = (authors, text) => authors.filter((author) => author.name.toLowerCase() === text); // !`,
    'a field that is destructured from a response': `
      export async function names(url) {
        const response = await fetch(url);
        const { items } = await response.json();
        return items.map((item) => item.name); // !
      }`,
    'a nested field of a reply': `
      export async function nameOf(url) {
        const reply = await (await fetch(url)).json();
        return reply.owner.name; // !
      }`,
    'a text field of each item of an untyped list': `
      export const kinds = (files) => files.map((file) => file.url.endsWith('.pdf')); // !`,
    'the response of a caught error': `
      export async function load(api) {
        try {
          return await api.get();
        } catch (error) {
          return error.response.status; // !
        }
      }`,
  },
  harmless: {
    'a destructured field whose sibling is tested': `
      export function names(text) {
        const { items, error } = JSON.parse(text);
        return error ? [] : items.map((item) => item.name);
      }`,
    'a reply whose status is tested': `
      export function nameOf(text) {
        const reply = JSON.parse(text);
        return reply.status === 'ok' ? reply.owner.name : '';
      }`,
    'a caught error whose response is tested': `
      export async function load(api) {
        try {
          return await api.get();
        } catch (error) {
          return error.response ? error.response.status : 0;
        }
      }`,
  },
});
