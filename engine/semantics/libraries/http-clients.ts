import { defineLibrary } from './library';
import { VERBS } from './wiring';

/** Clients that share one shape: a function with a method for each verb, and a factory that takes a base URL. */
export const httpClients = defineLibrary({
  name: 'http-clients',
  modules: {
    axios: 'client',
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
    'AxiosInstance|KyInstance#': { is: 'client' },
    supertest: { returns: 'client' },
    'supertest.agent': { returns: 'client' },
    useSWR: { http: 'request' },
  },
});
