import { defineLibrary } from './library';
import { VERBS } from './wiring';

const HANDLER = { runs: 'later' as const, result: 'awaited' as const, receives: ['FastifyRequest#', 'FastifyReply#'] };
const PLUGIN = { runs: 'later' as const, result: 'awaited' as const, receives: ['FastifyInstance#'] };

/** A route's schema may fill and check the query and the body, so their fields are not listed as missing. */
export const fastify = defineLibrary({
  name: 'fastify',
  modules: { fastify: '', 'fastify-plugin': 'plugin' },
  api: {
    '': { returns: 'FastifyInstance#' },
    fastify: { returns: 'FastifyInstance#' },
    plugin: { callback: PLUGIN },
    'FastifyPluginAsync|FastifyPluginCallback#': { signature: PLUGIN },
    'FastifyInstance#get|post|put|patch|delete|head|options|all': { callback: HANDLER, returns: 'FastifyInstance#' },
    'FastifyInstance#register': { callback: PLUGIN, routing: 'mount' },
    'FastifyInstance#withTypeProvider': { returns: 'FastifyInstance#' },
    'FastifyRequest#query|body|params': { input: true },
    'FastifyRequest#headers': { is: 'node:http.IncomingMessage#headers' },
    'FastifyReply#code|status|header|headers|type': { returns: 'FastifyReply#' },
    // A second reply is logged and dropped.
    'FastifyReply#send|redirect': { response: 'ends' },

    [`FastifyInstance#${VERBS}|all|route`]: { routing: 'route' },
    'FastifyInstance#inject': { http: 'request' },
  },
});
