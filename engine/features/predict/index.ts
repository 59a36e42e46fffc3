import { defineFeature } from '../../toolkit/feature';
import { predictCommand, providersCommand } from './command';
import { listProviders } from './list-providers';
import { predictFailures } from './predict-failures';
import { predictQueries } from './queries';

export { CLAIM_JSON_PROPERTIES, claimSchema, strongestClaims } from './answer';
export { listing, numbered, quoted, rowsIn, splitLines } from './context/listing';
export type { Excerpt } from './context/material';
export { Excerpts } from './lookups/excerpts';
export { FIRST_PROMPT_SHARE, firstQuestion, Inquiry, MAX_ROUNDS, type Topic } from './lookups/inquiry';
export { LOOKUP_FORMS, LOOKUPS_JSON_SCHEMA, lookupsField } from './lookups/lookup';
export { section } from './prompt';
export { quoteFinder, UNVERIFIED } from './quote-check';
export { CATEGORY_LIST } from './system-prompt';
export { STATUSES } from './verdict';
export { REVIEW_INSTRUCTIONS } from './instructions';
export { ReadableFiles, sendableLines, withheld } from './context/sendable';
export { Model, type ModelOptions, type Prepared, type Question } from './model/model';
export { strictObject, type ReplyFormat } from './model/reply';
export { countMasks, MASK, maskSecrets } from './model/secrets';
export { PROVIDER_IDS } from './providers';
export { default as PROVIDERS } from './providers/labels.json';
export { anchorOf, anchorShape, moveRecords, placeRecords, type Anchor, type AnchoredStore } from './saved/anchor';
export { lastingDigest } from './saved/answers';
export { findingId, isDismissed, setDismissed } from './saved/dismissals';
export { Shelf } from './saved/files';
export { LATEST } from './saved/latest';
export { listVerdicts, type SavedVerdict } from './saved/list';

export const predictFeature = defineFeature({
  tools: [predictFailures, listProviders],
  commands: [predictCommand, providersCommand],
  queries: { ...predictQueries },
});
