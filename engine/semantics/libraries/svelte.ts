import { defineLibrary } from './library';
import { METHOD_EXPORTS } from './wiring';

export const svelte = defineLibrary({
  name: 'svelte',
  modules: {
    svelte: '',
    '@sveltejs/kit': 'kit',
    '$app/paths': 'paths',
    '$env/dynamic/private': 'dynamic',
    '$env/dynamic/public': 'dynamic',
  },
  globals: ['$derived'],
  api: {
    $derived: { defers: true },
    tick: { promise: true, neverRejects: true },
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
    'dynamic.env': { is: 'node:process.env' },
    'paths.base': { ownOrigin: true },
  },
  provides: { svelte: ['$state', '$derived', '$effect', '$props', '$bindable', '$inspect', '$host'] },
  fileRoutes: [
    {
      dependency: '@sveltejs/kit',
      files: /^src\/routes\/(.*)\+server\.[jt]s$/,
      exports: { ...METHOD_EXPORTS, fallback: 'ANY' },
    },
    {
      dependency: '@sveltejs/kit',
      files: /^src\/routes\/(.*)\+(?:page|layout)(?:@[^/]*)?(?:\.server)?\.(?:svelte|[jt]s)$/,
      exports: { default: 'page', load: 'page', actions: 'POST' },
    },
  ],
});
