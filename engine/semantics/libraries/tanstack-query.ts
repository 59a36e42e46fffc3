import { defineLibrary } from './library';

export const tanstackQuery = defineLibrary({
  name: 'tanstack-query',
  modules: { '@tanstack/react-query': '', 'react-query': '' },
  api: {
    'useQuery|useInfiniteQuery|useMutation': { hook: 'state' },
    useSuspenseQuery: { hook: true },
  },
});
