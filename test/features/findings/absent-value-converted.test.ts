import { testCases } from './cases';

testCases('absent-value-converted', {
  leads: {
    'an environment variable parsed as JSON': `
      export const flags = () => JSON.parse(process.env.FEATURE_FLAGS); // !`,
    'a query parameter turned into text': `
      export function search(req, res) {
        res.json({ text: String(req.query.q) }); // !
      }`,
    'a query parameter that is encoded': `
      export function login(req, res) {
        res.redirect('/login?next=' + encodeURIComponent(req.query.next)); // !
      }`,
  },
  harmless: {
    'a default': `
      export const flags = () => JSON.parse(process.env.FEATURE_FLAGS ?? '{}');`,
    'a test first': `
      export const flags = () => (process.env.FEATURE_FLAGS ? JSON.parse(process.env.FEATURE_FLAGS) : {});`,
    'a catching try': `
      export function flags() {
        try {
          return JSON.parse(process.env.FEATURE_FLAGS);
        } catch {
          return {};
        }
      }`,
  },
  unproven: {
    logging: `
      export function search(req, res) {
        console.log('search for ' + String(req.query.q));
        res.end();
      }`,
    'a start-up that fails fast': `
      export const flags = JSON.parse(process.env.FEATURE_FLAGS);`,
  },
});
