import { testCases } from './cases';

testCases('nullable-platform-result', {
  firm: {
    'a response header': `
      export async function isJson(url) {
        const response = await fetch(url);
        return response.headers.get('content-type').includes('json'); // !
      }`,
    'an Express request header': `
      export function token(req, res, next) {
        req.token = req.get('Authorization').split(' ')[1]; // !
        next();
      }`,
    'a stored item': `
      export const recent = () => localStorage.getItem('recent').split(','); // !`,
    'a query parameter': `
      export function search() {
        const params = new URLSearchParams(location.search);
        const text = params.get('q');
        return text.trim(); // !
      }`,
    'a prompt that can be cancelled': `
      export const ask = () => prompt('Your name?').trim(); // !`,
  },
  leads: {
    "a property of the request's headers": `
      export function token(req, res) {
        res.end(req.headers.authorization.slice(7)); // !
      }`,
    'parsed storage that was never written': `
      export function theme() {
        const saved = JSON.parse(localStorage.getItem('settings'));
        return saved.theme; // !
      }`,
    'a test for undefined on a value that is null when absent': `
      export function theme() {
        const saved = localStorage.getItem('theme');
        return saved !== undefined ? saved.trim() : 'light'; // !
      }`,
  },
  harmless: {
    "a ctx that is not Koa's": `
      export const modelOf = (ctx) => ctx.query.model.name;`,
    'the same call tested in the condition': `
      export function isJson(response) {
        return response.headers.get('content-type') && response.headers.get('content-type').includes('json');
      }`,
    'a preceding has': `
      export function search(url) {
        const params = new URL(url).searchParams;
        if (!params.has('q')) return '';
        return params.get('q').trim();
      }`,
    'a key that was just set': `
      export function reset() {
        localStorage.setItem('recent', 'a,b');
        return localStorage.getItem('recent').split(',');
      }`,
    'a key that is set when it is missing': `
      export function recent() {
        if (!localStorage.getItem('recent')) localStorage.setItem('recent', 'home');
        return localStorage.getItem('recent').split(',');
      }`,
    'an unrelated method named get': `
      export const title = (model) => model.get('title').trim();`,
    'a default': `
      export const agent = (req, res) => res.send((req.get('user-agent') || '').toLowerCase());`,
    "a prompt that is not the browser's": `
      import { prompt } from 'enquirer';
      export const ask = () => prompt({ name: 'user' }).then((answers) => answers.user);`,
  },
});
