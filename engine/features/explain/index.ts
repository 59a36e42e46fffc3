import { defineFeature } from '../../toolkit/feature';
import { explainableLogsCommand } from './command';
import { explainFailure, previewExplanation } from './explain';

/** From one event of a log to the line that caused it, by a model. */
export const explainFeature = defineFeature({
  tools: [],
  commands: [explainableLogsCommand],
  queries: { explainFailure, previewExplanation },
});
