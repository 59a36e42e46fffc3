import { z } from 'zod';
import {
  CLAIM_JSON_PROPERTIES,
  claimSchema,
  LOOKUPS_JSON_SCHEMA,
  lookupsField,
  strongestClaims,
  strictObject,
  type ReplyFormat,
} from '../predict';

const MAX_OTHER_PLACES = 20;

const place = z.object({ file: z.string(), line: z.coerce.number().int().min(1) });

const answerSchema = z.object({
  findings: z
    .array(
      claimSchema.safeExtend({
        file: z.string().trim().min(1).max(1000),
        introduced: z.boolean().nullish(),
        alsoAt: z
          .array(z.unknown())
          .nullish()
          .transform((list) =>
            (list ?? []).flatMap((one) => place.safeParse(one).data ?? []).slice(0, MAX_OTHER_PLACES),
          ),
      }),
    )
    .transform(strongestClaims),
  lookups: lookupsField,
});

/** What a model said of a change. Nothing in it has been compared with the code yet. */
export type Answer = z.output<typeof answerSchema>;

export const ANSWER_FORMAT: ReplyFormat<Answer> = {
  schema: answerSchema,
  jsonSchema: strictObject({
    findings: {
      type: 'array',
      items: strictObject({
        file: { type: 'string' },
        ...CLAIM_JSON_PROPERTIES,
        introduced: { type: 'boolean' },
        alsoAt: { type: 'array', items: strictObject({ file: { type: 'string' }, line: { type: 'integer' } }) },
      }),
    },
    lookups: LOOKUPS_JSON_SCHEMA,
  }),
  isClean: ({ findings, lookups }) => findings.length + lookups.length === 0,
};
