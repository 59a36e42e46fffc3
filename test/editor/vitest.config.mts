import path from 'node:path';
import { defineConfig } from 'vitest/config';
import { patience } from './support/launch.mjs';

export default defineConfig({
  root: path.join(import.meta.dirname, '..', '..'),
  cacheDir: '.cache/vite',
  test: {
    include: ['test/editor/*.test.ts'],
    // One worker that keeps its modules, so that all suites share one editor.
    isolate: false,
    maxWorkers: 1,
    reporters: 'verbose',
    testTimeout: 4 * patience(),
    hookTimeout: 4 * patience(),
    expect: { poll: { timeout: patience(), interval: 200 } },
  },
});
