import { defineFeature } from '../../toolkit/feature';
import { reviewCommand } from './command';
import { previewReview } from './preview';
import { reviewChanges } from './review-changes';

export { reviewFindingSchema } from './findings';

export const reviewFeature = defineFeature({
  tools: [reviewChanges],
  commands: [reviewCommand],
  queries: { previewReview },
});
