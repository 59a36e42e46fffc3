import { testCases } from './cases';

testCases('typeof-object-null', {
  firm: {
    'parsed JSON': `
      export function kindOf(text) {
        const message = JSON.parse(text);
        return typeof message === 'object' ? message.kind : 'plain'; // !
      }`,
    'a later branch for null that can never run': `
      export function show(value) {
        if (typeof value === 'object') return Object.keys(value).join(); // !
        if (value === null) return 'null';
        return String(value);
      }`,
  },
  leads: {
    'a recursive walk': `
      export function count(value) {
        if (typeof value !== 'object') return 1;
        return Object.values(value).reduce((sum, child) => sum + count(child), 0); // !
      }`,
    'an own-property call': `
      export const hasId = (value) => typeof value === 'object' && value.hasOwnProperty('id'); // !`,
  },
  harmless: {
    'an earlier truthiness test': `
      export const idOf = (value) => (value && typeof value === 'object' ? value.id : value);`,
    'a test for null after it': `
      export const idOf = (value) => (typeof value === 'object' && value !== null ? value.id : value);`,
    'an optional chain in the same condition': `
      export const idOf = (value) => (typeof value === 'object' && value?.id ? value.id : 0);`,
    'a union that has no null': {
      'main.ts': `
        export const idOf = (value: string | { id: string }) => (typeof value === 'object' ? value.id : value);`,
    },
    'uses that null survives': `
      export function copy(value) {
        if (typeof value !== 'object') return value;
        for (const key in value) console.log(value[key]);
        return { ...value };
      }`,
  },
  unproven: {
    'a reader that throws for anything but an object': `
      export function portOf(text) {
        const options = JSON.parse(text);
        if (typeof options !== 'object') throw new Error('Expected an object');
        return options.port;
      }`,
  },
});
