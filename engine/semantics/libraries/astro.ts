import { defineLibrary } from './library';
import { METHOD_EXPORTS } from './wiring';

export const astro = defineLibrary({
  name: 'astro',
  api: {},
  fileRoutes: [
    { dependency: 'astro', files: /^src\/pages\/(?!(?:.*\/)?_)(.+)\.astro$/, exports: { default: 'page' } },
    {
      dependency: 'astro',
      files: /^src\/pages\/(?!(?:.*\/)?_)(.+)\.[jt]s$/,
      exports: { ...METHOD_EXPORTS, ALL: 'ANY' },
    },
  ],
});
