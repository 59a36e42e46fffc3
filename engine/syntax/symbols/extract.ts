import type { Source } from '../parse';

export type SymbolFacts = Record<string, never>;

export function extractSymbols(_source: Source): SymbolFacts {
  return {};
}
