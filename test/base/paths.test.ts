import { win32 } from 'node:path';
import { expect, test } from 'vitest';
import { absolutePath, isInside, relativePath } from '../../engine/base/paths';

test('a Windows path has one spelling', () => {
  expect(absolutePath('d:\\work', 'src/a.ts', win32)).toBe('D:\\work\\src\\a.ts');
  expect(absolutePath('C:\\other', 'D:/work/src/../src/a.ts', win32)).toBe('D:\\work\\src\\a.ts');
  expect(relativePath('d:\\work', 'D:\\work\\src\\a.ts', win32)).toBe('src/a.ts');
});

test('a sibling, a parent and another drive are outside', () => {
  expect(isInside('D:\\work', 'd:\\work\\..dots\\a.ts', win32)).toBe(true);
  for (const file of ['D:\\workshop\\a.ts', 'D:\\', 'C:\\work\\a.ts', '\\\\host\\share\\work'])
    expect(isInside('D:\\work', file, win32)).toBe(false);
});
