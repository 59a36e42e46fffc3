import { defineFeature } from '../../toolkit/feature';
import { analyzeLogs } from './analyze-logs';
import { logQueries } from './queries';

export { analyzeLogs };
export { logsCommand } from './command';
export { failureOf, type Failure, type FailureChoice } from './failure';
export { logRisks, type FileLogRisk } from './project-log';

export const logsFeature = defineFeature({ tools: [analyzeLogs], commands: [], queries: { ...logQueries } });
