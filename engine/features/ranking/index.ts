import { defineFeature } from '../../toolkit/feature';
import { scanCommand } from './command';
import { loadRanking, rankingPage } from './queries';
import { scanProject } from './scan-project';

export { roleOf } from './role';
export { describeFailures, describeSkipped } from './command';
export { manifestIn } from './groups';
export { functionHistories, gitFor, prioritize, repositoryFinder } from './history';
export { describeSyntaxError, filesToRank, survey } from './ranking';
export { fileRisk, functionRisk, rounded, roundedRisk, SCORE_WORDS, worded } from './score';
export { shortReason, shownAs, shownName, signalsOf } from './signals';

export const rankingFeature = defineFeature({
  tools: [scanProject],
  commands: [scanCommand],
  queries: { loadRanking, rankingPage },
});
