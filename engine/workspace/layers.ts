import { inspect, offeredBy } from '../detect/inspect';
import { extractImports } from '../syntax/imports/extract';
import { measure } from '../syntax/measure';
import { extractOutline } from '../syntax/outline';
import type { Source } from '../syntax/parse';
import { extractShape } from '../syntax/shape';
import { extractSymbols } from '../syntax/symbols/extract';

/**
 * The facts about a file come in layers, so that a question pays only for those it reads. Each is plain JSON that
 * depends on nothing but the file's text and dialect. Only parser workers load this file; import its types elsewhere.
 */
export const EXTRACTORS = {
  functions: (source: Source) => measure(source).functions,
  imports: extractImports,
  symbols: extractSymbols,
  offered: offeredBy,
  inspection: inspect,
  outline: extractOutline,
  shape: extractShape,
};

export type Layer = keyof typeof EXTRACTORS;
export type Facts<L extends Layer> = ReturnType<(typeof EXTRACTORS)[L]>;
