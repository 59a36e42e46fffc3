import { testCases } from './cases';

testCases('unvalidated-input', {
  leads: {
    "a field of a request's body": `
      export function login(req, res) {
        res.json({ email: req.body.email.toLowerCase() }); // !
      }`,
    'a field taken out of the body': `
      export function tag(req, res) {
        const { tags } = req.body;
        res.json(tags.map((name) => name.trim())); // !
      }`,
    'the response of a caught error': `
      export async function load(api) {
        try {
          return await api.get();
        } catch (error) {
          return error.response.status; // !
        }
      }`,
    'hasOwnProperty on a query': `
      export function list(req, res) {
        res.json({ all: req.query.hasOwnProperty('all') }); // !
      }`,
  },
  harmless: {
    'a type test': `
      export function login(req, res) {
        if (typeof req.body.email !== 'string') return res.sendStatus(400);
        res.json({ email: req.body.email.toLowerCase() });
      }`,
    'a default': `
      export function tag(req, res) {
        const { tags = [] } = req.body;
        res.json(tags.map((name) => name.trim()));
      }`,
    'a body that a schema has parsed': `
      export function login(req, res, schema) {
        const body = schema.parse(req.body);
        res.json({ email: body.email.toLowerCase() });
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
  unproven: {
    'a route parameter, which the route guarantees': `
      export function show(req, res) {
        res.json({ name: req.params.name.toLowerCase() });
      }`,
  },
});
