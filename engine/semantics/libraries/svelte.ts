import { defineLibrary } from './library';

export const svelte = defineLibrary({
  name: 'svelte',
  modules: { svelte: '', '@sveltejs/kit': 'kit' },
  api: {
    tick: { promise: true },
    'onMount|onDestroy': { callback: { runs: 'later' } },
    'kit.error|redirect': { neverReturns: true, throwsSignal: true },
    'kit.json|text|fail': { pure: true },
    'kit.RequestEvent|ServerLoadEvent#': {},
    'kit.RequestEvent|ServerLoadEvent#request': { is: 'dom:Request#' },
    'kit.RequestEvent|ServerLoadEvent#url': { is: 'dom:URL#' },
    'kit.RequestEvent|ServerLoadEvent#cookies.get': {
      input: true,
      nullable: 'undefined',
      when: 'the client sends no such cookie',
    },
    'kit.RequestHandler#': { signature: { receives: ['kit.RequestEvent#'] } },
  },
});
