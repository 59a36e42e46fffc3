import { defineFeature } from '../../toolkit/feature';
import { predictCommand, providersCommand } from './command';
import { listProviders } from './list-providers';
import { predictFailures } from './predict-failures';
import { predictQueries } from './queries';

export { REVIEW_INSTRUCTIONS } from './instructions';
export { sendableLines } from './context/sendable';
export { Model, type Answered, type ModelOptions, type Prepared, type Question, type Unanswered } from './model/model';
export { strictObject, type ReplyFormat } from './model/reply';
export { countMasks, MASK, maskSecrets } from './model/secrets';
export { PROVIDER_IDS, type ProviderId } from './providers';
export { listVerdicts, type SavedVerdict } from './saved/list';

export const predictFeature = defineFeature({
  tools: [predictFailures, listProviders],
  commands: [predictCommand, providersCommand],
  queries: { ...predictQueries },
});
