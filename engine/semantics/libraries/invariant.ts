import { defineLibrary } from './library';

export const invariant = defineLibrary({
  name: 'invariant',
  modules: { invariant: '', 'tiny-invariant': '', '@epic-web/invariant': '' },
  api: {
    '': { asserts: 'truthy' },
    'invariant|invariantResponse': { asserts: 'truthy' },
  },
});
