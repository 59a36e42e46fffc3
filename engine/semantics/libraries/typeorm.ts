import { ARRAY, defineLibrary } from './library';

const NO_MATCH = { promise: true, nullable: 'null', when: 'no row matches' } as const;
const STORES = 'Repository|EntityManager';
const IN_TRANSACTION = { runs: 'later' as const, result: 'awaited' as const, receives: ['EntityManager#'] };

export const typeorm = defineLibrary({
  name: 'typeorm',
  modules: { typeorm: '' },
  api: {
    getRepository: { returns: 'Repository#' },
    'Connection#': { is: 'DataSource#' },
    'TreeRepository#': { extends: 'Repository#' },
    'DataSource|EntityManager#getRepository': { returns: 'Repository#' },
    'DataSource|EntityManager#transaction': { promise: true, callback: IN_TRANSACTION },
    'DataSource|Repository|QueryRunner#manager': { is: 'EntityManager#' },
    'DataSource#createQueryRunner': { returns: 'QueryRunner#' },
    'QueryRunner#query|connect|release|startTransaction|commitTransaction|rollbackTransaction': { promise: true },
    [`${STORES}#findOne|findOneBy`]: NO_MATCH,
    [`${STORES}#findOneOrFail|findOneByOrFail`]: { promise: true, fails: 'no row matches' },
    [`${STORES}#find|findBy|findAndCount`]: { promise: true, returns: ARRAY },
    [`${STORES}#count|countBy|exists|existsBy|query`]: { promise: true },
    [`${STORES}#save|insert|update|upsert|delete|remove|softDelete`]: {
      promise: true,
      fails: 'a constraint is violated',
    },
    'BaseEntity.findOne|findOneBy': NO_MATCH,
    'BaseEntity#save|remove|reload': { promise: true },

    [`${STORES}|DataSource#createQueryBuilder`]: { returns: 'SelectQueryBuilder#' },
    'SelectQueryBuilder#select|addSelect|from|where|andWhere|orWhere|leftJoin|innerJoin|leftJoinAndSelect|innerJoinAndSelect|orderBy|addOrderBy|groupBy|take|skip|limit|offset|setParameter|setParameters|setLock':
      { returns: 'SelectQueryBuilder#' },
    'SelectQueryBuilder#getOne': NO_MATCH,
    'SelectQueryBuilder#getMany|getRawMany|getManyAndCount': { promise: true, returns: ARRAY },
    'SelectQueryBuilder#getCount|getExists|getOneOrFail|getRawOne|execute': { promise: true },
  },
});
