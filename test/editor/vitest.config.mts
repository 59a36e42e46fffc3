import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: path.join(import.meta.dirname, '..', '..'),
  cacheDir: '.cache/vite',
  test: {
    include: ['test/editor/*.test.ts'],
    // One worker that keeps its modules, so that all suites share one editor.
    isolate: false,
    maxWorkers: 1,
    reporters: 'verbose',
    // These end a test that hangs. No test asserts on speed.
    testTimeout: 400_000,
    hookTimeout: 400_000,
    expect: { poll: { timeout: Number(process.env.FAULTLINE_TEST_PATIENCE ?? 90_000), interval: 200 } },
  },
});
