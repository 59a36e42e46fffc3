import { testCases } from './cases';

testCases('release-after-replace', {
  firm: {
    'a teardown that destroys the new object': `
      import { Pool } from 'pool';
      export class Service {
        reset() {
          this.pool = new Pool();
          this.pool.destroy(); // !
        }
      }`,
    'an abort of the controller that was just made': `
      export class Search {
        cancel() {
          this.controller = new AbortController();
          this.controller.abort(); // !
        }
      }`,
  },
  harmless: {
    'a release, and then a replacement': `
      export class Search {
        cancel() {
          this.controller.abort();
          this.controller = new AbortController();
        }
      }`,
    'create, use and close': `
      import { Client } from 'db';
      export class Probe {
        async check() {
          this.client = new Client();
          await this.client.ping();
          this.client.close();
        }
      }`,
    'an old object that was saved': `
      export class Search {
        cancel() {
          const old = this.controller;
          this.controller = new AbortController();
          old.abort();
        }
      }`,
  },
});
