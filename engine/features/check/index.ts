import { defineFeature } from '../../toolkit/feature';
import { checkProject } from './check-project';
import { checkCommand } from './command';

export { findingsMarkdown, renderFindings, type ListedFinding } from '../findings';
export { readBaseline } from './baseline';
export { toSarif, type SarifRun } from './sarif';

export const checkFeature = defineFeature({ tools: [checkProject], commands: [checkCommand], queries: {} });
