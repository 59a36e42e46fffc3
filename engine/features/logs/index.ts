import { defineFeature } from '../../toolkit/feature';
import { analyzeLogs } from './analyze-logs';
import { logsCommand } from './command';
import { logQueries } from './queries';

export { logRisks, type FileLogRisk } from './project-log';

export const logsFeature = defineFeature({ tools: [analyzeLogs], commands: [logsCommand], queries: { ...logQueries } });
