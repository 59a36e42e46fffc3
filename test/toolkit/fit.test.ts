import { expect, test } from 'vitest';
import { Cuts } from '../../engine/toolkit/fit';

test('keeps whole rows within a limit and a size, and counts what each list lost', () => {
  const rows = ['aa', 'bb', 'a long row', 'c'];
  const cuts = new Cuts();
  expect(cuts.keep('whole', rows, 4, 100)).toEqual(rows);
  expect(cuts.omitted).toBeUndefined();

  expect(cuts.keep('few', rows, 3)).toEqual(['aa', 'bb', 'a long row']);
  expect(cuts.keep('small', rows, 4, 15)).toEqual(['aa', 'bb']);
  expect(cuts.keep('none', rows, 4, -1)).toEqual([]);
  expect(cuts.omitted).toEqual({ few: 1, small: 2, none: 4 });
  expect(cuts.total).toBe(7);
  expect(cuts.warnings).toEqual(['few lists 3 of 4.', 'small lists 2 of 4.', 'none lists 0 of 4.']);
});
