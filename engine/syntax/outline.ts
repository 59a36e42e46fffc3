import type { Source } from './parse';

export type Outline = Record<string, never>;

export function extractOutline(_source: Source): Outline {
  return {};
}
