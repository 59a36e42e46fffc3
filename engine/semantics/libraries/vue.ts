import { defineLibrary } from './library';

export const vue = defineLibrary({
  name: 'vue',
  modules: { vue: '' },
  api: {
    nextTick: { promise: true, callback: { runs: 'later', result: 'awaited' } },
    'onMounted|onBeforeMount|onUpdated|onBeforeUnmount|onUnmounted|computed': { callback: { runs: 'later' } },
    'watch|watchEffect': { callback: {} },
  },
});
