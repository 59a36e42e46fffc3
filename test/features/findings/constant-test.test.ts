import { testCases } from './cases';

testCases('constant-test', {
  firm: {
    'a comparison that decides over another guard': `
      export const isWide = (field) => !field.type === 'initials' && field.width > 150; // !`,
    'a negated key in the parentheses that a formatter adds': `
      export const lacks = (table, key) => (!key) in table; // !`,
    'a comparison with NaN': `
      export const isBad = (text) => Number(text) === NaN; // !`,
    'a comparison with a new array': `
      export const isEmpty = (list) => list === []; // !`,
    "a typeof that is compared with no type's name": `
      export const isList = (value) => typeof value === 'array'; // !`,
    'a typeof that is compared with undefined itself': `
      export const isSet = (value) => typeof value !== undefined; // !`,
    'filter used as a truth': `
      export function hasErrors(results) {
        if (results.filter((result) => result.error)) return true; // !
        return false;
      }`,
    'an alternative that is only a text': `
      export function isOpen(status) {
        if (status === 'new' || 'pending') return true; // !
        return false;
      }`,
    'two inequalities joined by or': `
      export const isClosed = (status) => status !== 'new' || status !== 'pending'; // !`,
    'a negation that binds before instanceof': `
      export const isPlain = (error) => !error instanceof TypeError; // !`,
  },
  leads: {
    'a count that JSX shows when it is zero': {
      'main.jsx': `
        export const List = ({ open, rows }) => <div>{open && rows.length && <ul />}</div>; // !
        export const Pages = ({ count }) => <div>{count && count > 1 && <nav />}</div>; // !`,
    },
    'indexOf used as a truth': `
      export function allowed(roles) {
        if (roles.indexOf('admin')) return true; // !
        return false;
      }`,
  },
  harmless: {
    'counts that are compared, and other values, in JSX': {
      'main.jsx': `
        export const List = ({ rows }) => <div hidden={rows.length && true}>{rows.length > 0 && <ul />}</div>;
        export const Name = ({ user, rows }) => <div>{user && !!rows.length && <img />}</div>;`,
    },
    'a fallback that can be used': `
      export const names = (form) => form.options?.map((option) => option.name) || [];
      export const limit = (query) => Number(query.limit) || 10;`,
    'the self-comparison that finds NaN': `
      export const isBad = (value) => value !== value;`,
    'indexOf compared or complemented': `
      export const allowed = (roles) => roles.indexOf('admin') !== -1 || Boolean(~roles.indexOf('owner'));`,
    'a negated indexOf that asks for a prefix': `
      export function isLocal(url) {
        if (!url.indexOf('file:')) return true;
        return false;
      }`,
    'a default after or': `
      export const mode = (options) => (options.debug === true && 'debug') || 'quiet';`,
    'the length of a filter': `
      export const state = (results) => (results.filter((result) => result.error).length ? 'bad' : 'good');`,
    'a filter method that answers yes or no': `
      export function copy(options, file) {
        if (options.filter(file)) return file;
        return null;
      }`,
  },
  contradictions: {
    'a comparison that leaves the decision to another guard': `
      export const isBlank = (list) => !list || list === []; // !
      export const isLong = (text) => typeof text !== undefined && text.length > 9; // !`,
    'a fallback after the step that needs it': `
      export const names = (form) => form.options.map((option) => option.name) || []; // !
      export const limit = (query) => Number(query.limit) ?? 10; // !`,
  },
});
