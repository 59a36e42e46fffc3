import { defineLibrary } from './library';

export const trpc = defineLibrary({
  name: 'trpc',
  modules: { '@trpc/server': '' },
  api: {
    initTRPC: {},
    'initTRPC.context|meta': { returns: 'initTRPC' },
    'initTRPC.create': { returns: 'Root#' },
    'Root#router|mergeRouters': { routing: 'procedures' },
  },
  procedureCalls: `query mutate subscribe useQuery useSuspenseQuery useInfiniteQuery useSuspenseInfiniteQuery
    usePrefetchQuery useMutation useSubscription queryOptions infiniteQueryOptions mutationOptions subscriptionOptions
    fetch fetchInfinite prefetch prefetchInfinite ensureData refetch invalidate`.split(/\s+/),
});
