// Workers and the command line run from the bundles, so they must be current before any test starts.
export { build as setup } from '../../esbuild.mjs';
