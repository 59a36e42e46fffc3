import { defineFeature } from '../../toolkit/feature';
import { analyzeChanges } from './analyze-changes';
import { changedFiles } from './changed-files-query';
import { changesCommand } from './command';
import { changesQueries } from './queries';

export { hintFor } from './analyze-changes';
export { reportChanges } from './build-report';
export type { ChangedFile } from './changed-file';
export type { ChangeReport } from './report';
export { brokenUses } from './broken-uses';
export { changesSince, diffSince, snapshotAtBase, type ChangeSet } from './change-set';
export { firmFindings, newFindings } from './firm-findings';
export { fingerprintOf } from './new-findings';

export const changesFeature = defineFeature({
  tools: [analyzeChanges],
  commands: [changesCommand],
  queries: { changedFiles, ...changesQueries },
});
