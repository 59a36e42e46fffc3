import { defineLibrary } from './library';

export const react = defineLibrary({
  name: 'react',
  modules: { react: '', 'preact/hooks': '', 'preact/compat': '' },
  api: {
    'useState|useReducer|useRef|useMemo|useCallback|useEffect|useLayoutEffect|useInsertionEffect|useId|useTransition|useDeferredValue|useSyncExternalStore|useImperativeHandle|useActionState|useOptimistic':
      { hook: true },
    'useState|useReducer': { hook: 'state' },
    'Component|PureComponent#componentDidMount': { mounts: true },
    // It keeps no state of its own, so React does not notice when it is skipped.
    useContext: {},
    'useEffect|useLayoutEffect|useInsertionEffect': { callback: { runs: 'later', result: 'cleanup' } },
    useMemo: { callback: { runs: 'now', result: 'collected' } },
    useState: { keeps: 'state' },
    useRef: { keeps: 'ref' },
    useCallback: { wraps: true, callback: { runs: 'later' } },
  },
});
