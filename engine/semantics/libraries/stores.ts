import { defineLibrary } from './library';

export const zustand = defineLibrary({
  name: 'zustand',
  modules: { zustand: '', 'zustand/vanilla': '', 'zustand/traditional': '' },
  api: {
    '': { returns: 'Store#' },
    'create|createStore|createWithEqualityFn': { returns: 'Store#' },
    // TypeScript code calls it twice: `create<State>()(…)`.
    'Store#': { store: true, returns: 'Store#' },
  },
});

export const pinia = defineLibrary({
  name: 'pinia',
  modules: { pinia: '' },
  globals: ['defineStore', 'storeToRefs'],
  api: {
    defineStore: { gives: { hook: ['actions', 'getters'] }, returns: 'Store#' },
    'Store#': { store: true },
    storeToRefs: { gives: 'argument' },
    'mapActions|mapState|mapGetters': { callsByName: true },
  },
});

export const redux = defineLibrary({
  name: 'redux',
  modules: { '@reduxjs/toolkit': '', redux: '' },
  api: {
    createSlice: {
      gives: {
        sections: { actions: 'reducers', caseReducers: 'reducers', selectors: 'selectors' },
        actions: 'actions',
      },
    },
    bindActionCreators: { gives: 'argument' },
  },
});

export const vuex = defineLibrary({
  name: 'vuex',
  modules: { vuex: '' },
  api: {
    'createStore|useStore': { returns: 'Store#' },
    'Store#dispatch|commit': { callsByName: true },
    'mapActions|mapMutations|mapGetters': { callsByName: true },
  },
});
