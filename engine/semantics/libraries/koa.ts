import { defineLibrary, STRING } from './library';
import { VERBS } from './wiring';

const MIDDLEWARE = { runs: 'later' as const, result: 'awaited' as const, receives: ['Context#', 'Next#'] };

export const koa = defineLibrary({
  name: 'koa',
  modules: { koa: '', '@koa/router': 'Router', 'koa-router': 'Router' },
  api: {
    '#use': { callback: MIDDLEWARE, returns: '#' },
    'Router.Router': { is: 'Router' },
    'Router#get|post|put|patch|delete|del|head|options|all|use': { callback: MIDDLEWARE, returns: 'Router#' },
    'Middleware#': { signature: MIDDLEWARE },
    'Next#': { promise: true },
    'ParameterizedContext#': { is: 'Context#' },
    'Router.RouterContext#': { is: 'Context#' },
    'Context#throw': { neverReturns: true },
    'Context#assert': { asserts: 'truthy' },
    'Context#query.*': { input: true, nullable: 'undefined', when: 'the client leaves the parameter out' },
    'Context#params.*': { input: true, extends: STRING },
    'Context#headers|header': { is: 'node:http.IncomingMessage#headers' },
    'Context#request.query': { is: 'Context#query' },
    'Context#request.headers|header': { is: 'node:http.IncomingMessage#headers' },
    'Context#request.body': { input: true },
    'Context#request.body.*': {
      input: true,
      json: true,
      nullable: 'undefined',
      when: 'the client leaves the field out',
    },
    'Context#cookies.get': { input: true, nullable: 'undefined', when: 'the client sends no such cookie' },

    [`Router#${VERBS}|del|all`]: { routing: 'route' },
    'Router#use': { routing: 'mount' },
    Router: { routing: 'base' },
  },
});
