import { testCases } from './cases';

testCases('unchecked-response', {
  leads: {
    'a stored response': `
      export async function plans(url) {
        const response = await fetch(url);
        return response.json(); // !
      }`,
    'a chain': `
      export const save = async (url, zip) => zip.add(await fetch(url).then((response) => response.blob())); // !`,
    'a response that is read on the spot': `
      export const plans = async (url) => (await fetch(url)).json(); // !`,
  },
  harmless: {
    'a test of the status': `
      export async function plans(url) {
        const response = await fetch(url);
        return response.ok ? response.json() : [];
      }`,
    'a body that is tested': `
      export async function plans(url) {
        const body = await fetch(url).then((response) => response.json());
        return body.error ? [] : body;
      }`,
    'a handler, and a response that is handed on': `
      export const plans = (url) => fetch(url).then((response) => response.json()).catch(() => []);
      export async function forward(url, check) {
        const response = await fetch(url);
        check(response);
        return response.json();
      }`,
  },
});
