import { extractShape } from '../../features/changes/shape/extract';
import { extractClaims, extractSummaries } from '../../features/findings/extract';
import { extractOutline } from '../../features/predict/context/outline';
import { extractTextLines } from '../../features/triage/text-lines';
import { extractSymbols } from '../../semantics/symbols/extract/extract';
import type { Facts, Layer } from '../../store/layer';
import { extractImports } from '../../syntax/imports/extract';
import { measure } from '../../syntax/measure';
import type { Source } from '../../syntax/parse';

/** The extractor of each layer. `timed` asks one that runs detectors to give each its own time limit. */
export const EXTRACTORS: { [L in Layer]: (source: Source, timed: boolean) => Facts<L> } = {
  functions: (source: Source) => measure(source).functions,
  imports: extractImports,
  symbols: extractSymbols,
  summaries: extractSummaries,
  claims: extractClaims,
  outline: extractOutline,
  shape: extractShape,
  textLines: extractTextLines,
};
