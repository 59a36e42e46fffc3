import { defineLibrary, STRING, type Callback } from './library';

const HANDLER = ['Request#', 'Response#', 'NextFunction#'];
const HANDLERS: Callback = {
  runs: 'later',
  receives: HANDLER,
  receivesByArity: { 4: ['', ...HANDLER] },
  result: 'ignored',
  awaitedFrom: { package: 'express', major: 5, or: ['express-async-errors', 'express-promise-router'] },
};
const METHODS = 'get|post|put|patch|delete|head|options|all';

export const express = defineLibrary({
  name: 'express',
  modules: { express: '', 'express-serve-static-core': '' },
  api: {
    '': { returns: 'Router#' },
    Router: { returns: 'Router#' },
    'Application|Express|IRouter#': { is: 'Router#' },
    [`Router#${METHODS}|use`]: { callback: HANDLERS, returns: 'Router#' },
    'Router#route': { returns: 'Route#' },
    [`Route#${METHODS}`]: { callback: HANDLERS, returns: 'Route#' },
    'RequestHandler|Handler|ErrorRequestHandler#': { signature: HANDLERS },
    'NextFunction#': {},

    'Request#': { extends: 'node:http.IncomingMessage#' },
    'Request#query|body|params|cookies': { input: true },
    'Request#query.*': { input: true, nullable: 'undefined', when: 'the client leaves the parameter out' },
    'Request#body.*': { input: true, json: true, nullable: 'undefined', when: 'the client leaves the field out' },
    'Request#cookies.*': { input: true, nullable: 'undefined', when: 'the client sends no such cookie' },
    'Request#params.*': { input: true, extends: STRING },
    'Request#get|header': {
      input: true,
      nullable: 'undefined',
      when: 'the client leaves the header out',
      returns: STRING,
    },

    'Response#': { extends: 'node:http.ServerResponse#' },
    'Response#status': { recognisedBy: 'number', returns: 'Response#', response: 'heads' },
    'Response#sendStatus': { recognisedBy: 'number' },
    'Response#set|header|type|contentType|cookie|clearCookie|append|location|attachment': {
      response: 'heads',
      returns: 'Response#',
    },
    'Response#send|json|jsonp|sendStatus|redirect': { response: 'sends' },

    [`Router|Route#${METHODS}`]: { routing: 'route' },
    'Router#use': { routing: 'mount' },
  },
});
