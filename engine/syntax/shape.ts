import type { Source } from './parse';

export type Shape = Record<string, never>;

export function extractShape(_source: Source): Shape {
  return {};
}
