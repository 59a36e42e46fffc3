import { defineFeature } from '../../toolkit/feature';
import { predictCommand, providersCommand } from './command';
import { listProviders } from './list-providers';
import { predictFailures } from './predict-failures';
import { predictQueries } from './queries';

export { REVIEW_INSTRUCTIONS } from './instructions';
export { listVerdicts, type SavedVerdict } from './saved/list';

export const predictFeature = defineFeature({
  tools: [predictFailures, listProviders],
  commands: [predictCommand, providersCommand],
  queries: { ...predictQueries },
});
