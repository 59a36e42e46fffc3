import { defineFeature } from '../../toolkit/feature';
import { reproduceCommand } from './command';
import { reproduceQueries } from './queries';
import { reproduceFinding } from './reproduce-finding';

export { listReproductions } from './saved';

export const reproduceFeature = defineFeature({
  tools: [reproduceFinding],
  commands: [reproduceCommand],
  queries: { ...reproduceQueries },
});
