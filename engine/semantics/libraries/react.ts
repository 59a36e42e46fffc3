import { defineLibrary } from './library';

const EFFECTS = 'useEffect|useLayoutEffect|useInsertionEffect';

export const react = defineLibrary({
  name: 'react',
  modules: { react: '' },
  api: {
    'useState|useReducer|useRef|useMemo|useCallback|useEffect|useLayoutEffect|useInsertionEffect|useId|useTransition|useDeferredValue|useSyncExternalStore|useImperativeHandle|useActionState|useOptimistic':
      { hook: true },
    'useState|useReducer': { hook: 'state' },
    'Component|PureComponent#componentDidMount': { mounts: true },
    // It keeps no state of its own, so React does not notice when it is skipped.
    useContext: {},
    [EFFECTS]: { callback: { runs: 'later', result: 'cleanup' } },
    useMemo: { callback: { runs: 'now', result: 'collected' } },
    useState: { keeps: 'state' },
    useRef: { keeps: 'ref' },
    useCallback: { wraps: true, callback: { runs: 'later' } },
  },
});

/** It ignores an effect's result unless that is a function. */
export const preact = defineLibrary({
  name: 'preact',
  modules: { 'preact/hooks': '', 'preact/compat': '' },
  api: { ...react.api, [EFFECTS]: { callback: { runs: 'later' } } },
});
