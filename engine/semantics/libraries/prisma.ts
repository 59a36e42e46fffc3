import { ARRAY, defineLibrary } from './library';

const QUERY = { promise: true, lazy: true } as const;

export const prisma = defineLibrary({
  name: 'prisma',
  modules: { '@prisma/client': '', '@prisma/client/edge': '', '.prisma/client': '' },
  generates: ['PrismaClient', 'Prisma'],
  api: {
    'Prisma.TransactionClient#': { is: 'PrismaClient#' },
    'PrismaClient#$extends': { returns: 'PrismaClient#' },
    'PrismaClient#$connect|$disconnect': { promise: true },
    'PrismaClient#$transaction': {
      promise: true,
      fails: 'one of its queries does',
      callback: { runs: 'later', result: 'awaited', receives: ['PrismaClient#'] },
    },
    'PrismaClient#$queryRaw|$queryRawUnsafe|$executeRaw|$executeRawUnsafe': QUERY,
    'PrismaClient#*.findUnique|findFirst': { ...QUERY, nullable: 'null', when: 'no record matches' },
    'PrismaClient#*.findUniqueOrThrow|findFirstOrThrow|update|delete': { ...QUERY, fails: 'no record matches' },
    'PrismaClient#*.create|createMany|upsert|updateMany|deleteMany': { ...QUERY, fails: 'a constraint is violated' },
    'PrismaClient#*.findMany|groupBy|createManyAndReturn|updateManyAndReturn': { ...QUERY, returns: ARRAY },
    'PrismaClient#*.count|aggregate': QUERY,
  },
});
