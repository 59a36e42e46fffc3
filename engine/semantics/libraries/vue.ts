import { defineLibrary } from './library';

export const vue = defineLibrary({
  name: 'vue',
  modules: { vue: '' },
  api: {
    nextTick: { promise: true, callback: { runs: 'later', result: 'awaited' } },
    'onMounted|onBeforeMount|onUpdated|onBeforeUnmount|onUnmounted|computed': { callback: { runs: 'later' } },
    'watch|watchEffect': { callback: {} },
    'defineComponent|reactive|shallowReactive|readonly|markRaw|toRaw|toRefs': { gives: 'argument' },
    'ref|shallowRef': { gives: 'ref' },
    createApp: { returns: 'App#' },
    'App#use|mixin|directive|provide': { returns: 'App#' },
    component: { is: 'App#component' },
    'App#component': { returns: 'App#', receives: { channel: 'component', via: 'template' } },
  },
  autoImports: [{ dependency: 'unplugin-vue-components', components: /^src\/components\/(.+)\.vue$/ }],
});
