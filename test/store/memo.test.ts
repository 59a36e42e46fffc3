import { expect, test, vi } from 'vitest';
import { TrackedMemo } from '../../engine/store/memo';

const FIELD = { ask: (version, name) => version[name] };
const parity = () => vi.fn((read) => ({ odd: read(FIELD, 'a') % 2 === 1 }));

test('a result is reused until an answer that it read changes', () => {
  const memo = new TrackedMemo();
  const first = memo.get({ a: 1, b: 1 }, 'key', parity());
  expect(memo.get({ a: 1, b: 2 }, 'key', parity())).toBe(first);
  expect(memo.get({ a: 2, b: 2 }, 'key', parity())).toEqual({ odd: false });
});

test('a recomputed result that is the same stays the old object', () => {
  const memo = new TrackedMemo<object, string, { odd: boolean }>((a, b) => a.odd === b.odd);
  const compute = parity();
  expect(memo.get({ a: 1 }, 'key', compute)).toBe(memo.get({ a: 3 }, 'key', compute));
  expect(compute).toHaveBeenCalledTimes(2);
});

test('two versions in use at once each keep their result', () => {
  const memo = new TrackedMemo();
  const [base, present] = [{ a: 1 }, { a: 2 }];
  const first = memo.get(base, 'key', parity());
  memo.get(present, 'key', parity());
  expect(memo.get(base, 'key', parity())).toBe(first);
});

test('unfinished work is not found, and pruning forgets what a version did not ask for', () => {
  const memo = new TrackedMemo();
  const { read, save } = memo.track({ a: 1 }, 'key');
  const result = parity()(read);
  expect(memo.find({ a: 1 }, 'key')).toBeUndefined();
  save(result);
  expect(memo.find({ a: 1 }, 'key')).toBe(result);
  memo.prune({ a: 1 });
  expect(memo.find({ a: 1 }, 'key')).toBeUndefined();
});
