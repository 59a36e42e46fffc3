import { defineLibrary } from './library';

const TEST_GLOBALS = 'describe suite it test expect beforeAll afterAll beforeEach afterEach'.split(' ');

export const testRunners = defineLibrary({
  name: 'test-runners',
  modules: { vitest: '', '@jest/globals': '', test: '', 'bun:test': '' },
  api: {
    'it|test|beforeAll|afterAll|beforeEach|afterEach': { callback: { runs: 'later', result: 'awaited' } },
    assert: { is: 'node:assert' },
    'expect.unreachable': { neverReturns: true },
  },
  provides: {
    vitest: [...TEST_GLOBALS, 'vi', 'vitest', 'assert', 'expectTypeOf', 'assertType', 'onTestFailed', 'onTestFinished'],
    cypress: ['cy', 'Cypress', 'assert'],
    detox: ['device', 'element', 'by', 'waitFor'],
  },
});
