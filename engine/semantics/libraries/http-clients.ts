import { defineLibrary } from './library';
import { VERBS } from './wiring';

const AXIOS_REQUEST = { http: 'request', promise: true, fails: 'the status is not 2xx' } as const;

/** Clients that share one shape: a function with a method for each verb, and a factory that takes a base URL. */
export const httpClients = defineLibrary({
  name: 'http-clients',
  modules: {
    axios: 'axios',
    ky: 'client',
    got: 'client',
    superagent: 'client',
    'node-fetch': 'client',
    ofetch: '',
    supertest: 'supertest',
    swr: 'useSWR',
    'swr/immutable': 'useSWR',
  },
  globals: ['$fetch'],
  api: {
    'ofetch|$fetch': { is: 'client' },
    client: { http: 'request' },
    [`client.${VERBS}|del|request|raw`]: { http: 'request' },
    'client.create|extend': { http: 'client', returns: 'client' },
    'client.KyInstance|Got#': { is: 'client' },
    // The others give builders, whose methods refine the request or read its body.
    axios: AXIOS_REQUEST,
    [`axios.${VERBS}|request`]: AXIOS_REQUEST,
    'axios.create': { http: 'client', returns: 'axios' },
    'axios.AxiosInstance#': { is: 'axios' },
    supertest: { returns: 'client' },
    'supertest.agent': { returns: 'client' },
    useSWR: { http: 'request', hook: 'state' },
  },
});
