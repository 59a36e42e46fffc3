import { defineLibrary } from './library';

const SCHEMA = { returns: 'ZodType#' } as const;

export const zod = defineLibrary({
  name: 'zod',
  modules: { zod: '', 'zod/v3': '', 'zod/v4': '' },
  api: {
    'z|coerce': { is: '' },
    'object|strictObject|string|number|boolean|date|array|tuple|record|enum|nativeEnum|literal|union|discriminatedUnion|any|unknown|preprocess':
      SCHEMA,
    'ZodSchema|ZodTypeAny|ZodObject#': { is: 'ZodType#' },
    'ZodType#optional|nullable|nullish|default|array|extend|merge|pick|omit|partial|strict|passthrough|refine|superRefine|transform|min|max|int|email|url|trim':
      SCHEMA,
    'ZodType#parse': { fails: 'the value does not fit the schema' },
    'ZodType#parseAsync': { promise: true, fails: 'the value does not fit the schema' },
    'ZodType#safeParse': { pure: true },
    'ZodType#safeParseAsync': { promise: true },
  },
});
