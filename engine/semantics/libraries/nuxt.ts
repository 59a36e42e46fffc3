import { defineLibrary } from './library';
import { VERBS } from './wiring';

const SERVER_FILE = `(?:\\.(${VERBS}))?\\.[cm]?[jt]s$`;

export const nuxt = defineLibrary({
  name: 'nuxt',
  globals: ['useFetch', 'useLazyFetch'],
  api: { 'useFetch|useLazyFetch': { http: 'request' } },
  fileRoutes: [
    {
      dependency: 'nuxt',
      files: new RegExp(`^(?:src/)?server/(?:routes/|(?=api/))(.+?)${SERVER_FILE}`),
      exports: { default: 'ANY' },
    },
    { dependency: 'nuxt', files: /^(?:app\/|src\/)?pages\/(.+)\.vue$/, exports: { default: 'page' } },
  ],
  autoImports: [
    {
      dependency: 'nuxt',
      components:
        /^(?:layers\/[^/]+\/)?(?:app\/|src\/)?components\/(.+?)(?:\.(?:client|server|global))?\.(?:vue|[jt]sx?)$/,
      modules:
        /^(?:layers\/[^/]+\/)?(?:app\/|src\/)?(?:(?:composables|utils|stores|shared\/utils)\/[^/]+|composables\/[^/]+\/index\.\w+|server\/utils\/.+)$/,
    },
  ],
});
