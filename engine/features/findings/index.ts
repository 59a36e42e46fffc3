import { defineFeature } from '../../toolkit/feature';
import { analyzeFile } from './analyze-file';
import { analyzeCommand } from './command';
import { fileMarks } from './queries';

export { BROKEN_USE, DETECTORS } from './catalog';
export { ACTIONABLE_SCORE, grade, PATTERNS, TIERS, type Finding, type Pattern, type Tier } from './finding';
export { bareCode, idWithinFile, withIds } from './ids';
export { locateOpenFile, type OpenFile } from './queries';
export { byCause, findingsMarkdown, renderFinding, renderFindings, type ListedFinding } from './render';
export { findingSchema } from './schema';
export { affectedFiles } from './settle/affected';
export { sameOutwardFacts } from './settle/outward-facts';
export { FindingsCache } from './settle/findings-cache';
export { CHECKER_STATES, hasPackages, TypedSettling } from './settle/typed';
export { FINDING_LAYERS, findingsOf, settingsProblems } from './settle/findings';

export const findingsFeature = defineFeature({
  tools: [analyzeFile],
  commands: [analyzeCommand],
  queries: { fileMarks },
});
