import type { Source } from '../parse';

export type ImportFacts = Record<string, never>;

export function extractImports(_source: Source): ImportFacts {
  return {};
}
