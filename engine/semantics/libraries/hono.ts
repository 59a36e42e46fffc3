import { defineLibrary } from './library';
import { VERBS } from './wiring';

export const hono = defineLibrary({
  name: 'hono',
  modules: { hono: '', 'hono/tiny': '', 'hono/quick': '', '@hono/zod-openapi': '' },
  api: {
    OpenAPIHono: { is: 'Hono' },
    [`Hono#${VERBS}|all`]: { routing: 'route', returns: 'Hono#' },
    'Hono#route': { routing: 'mount', returns: 'Hono#' },
    'Hono#basePath': { routing: 'base', returns: 'Hono#' },
    'Hono#use|on|mount|onError|notFound': { returns: 'Hono#' },
    // These give a response, and no promise that could reject.
    'Context#json|text|body|redirect': {},
    'Hono#request': { http: 'request' },
  },
});
