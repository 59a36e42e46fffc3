import { testCases } from './cases';

testCases('partial-guard', {
  leads: {
    'a test for undefined on a field that is cleared to null': `
      export function clear(form) { form.error = null; }
      export function messageOf(form) {
        return form.error !== undefined ? form.error.message : ''; // !
      }`,
  },
  harmless: {
    'a loose test, which covers both': `
      export const labelOf = (node) => (node.label != null ? node.label.trim() : '');`,
    'both strict tests': `
      export const labelOf = (node) => (node.label !== undefined && node.label !== null ? node.label.trim() : '');`,
    'the test that fits the value': `
      export function theme() {
        const saved = localStorage.getItem('theme');
        return saved !== null ? saved.trim() : 'light';
      }`,
    'a key test and a truth test': `
      export const labelOf = (node) => ('label' in node && node.label ? node.label.trim() : '');`,
  },
});
