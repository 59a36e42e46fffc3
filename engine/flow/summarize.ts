import type { Source } from '../syntax/parse';
import type { FunctionSummary } from './summary';

export function summariesOf(_source: Source): FunctionSummary[] {
  return [];
}
