import type { Source } from '../syntax/parse';

export type Inspection = Record<string, never>;

export function inspect(_source: Source): Inspection {
  return {};
}
