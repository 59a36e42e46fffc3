import type { Item } from './items';
import type { Metric } from './messages';

export const METRIC_NAMES: Record<Metric, string> = { density: 'Risk density', priority: 'Priority' };

const NUMBERS = new Intl.NumberFormat('en');

export const number = (value: number): string => NUMBERS.format(value);

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export const score = (value: number): string => value.toFixed(2);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const folderName = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** How big a tile is, in words. */
export function sizeOf(item: Item): string {
  const lines = item.lines > 0 ? count(item.lines, 'line') : '';
  const parts = { folder: count(item.leaves, 'file'), owner: count(item.leaves, 'member') }[item.kind as string];
  return [parts, lines, item.test && 'test'].filter(Boolean).join(', ');
}

/** All that a tile shows by size, colour and marks, for a screen reader. */
export function spoken(item: Item, metric: Metric): string {
  const name = METRIC_NAMES[metric].toLowerCase();
  const highest = item.children ? 'highest ' : '';
  return [
    item.kind === 'folder' ? `${item.name}, folder` : item.name,
    item.score !== undefined && `${highest}${name} ${score(item.score)}`,
    sizeOf(item),
    item.findingCount > 0 && count(item.findingCount, 'finding'),
    item.problem,
  ]
    .filter(Boolean)
    .join(', ');
}
