import type { Metric } from './messages';

export const METRIC_NAMES: Record<Metric, string> = { density: 'Risk density', priority: 'Priority' };

const NUMBERS = new Intl.NumberFormat('en');

export const number = (value: number): string => NUMBERS.format(value);

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export const score = (value: number): string => value.toFixed(2);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const folderName = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
