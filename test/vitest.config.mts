import path from 'node:path';
import { defineConfig } from 'vitest/config';
import { constants, dist } from '../esbuild.mjs';

export default defineConfig({
  root: path.dirname(import.meta.dirname),
  cacheDir: '.cache/vite',
  define: constants(JSON.stringify(dist)),
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/editor/**', 'test/sample/**', '**/fixtures/**'],
    globalSetup: 'test/support/build-once.ts',
    setupFiles: 'test/support/isolate.ts',
    // These end a test that hangs. No test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
