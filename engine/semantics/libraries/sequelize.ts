import { ARRAY, defineLibrary } from './library';

const WRITES = { promise: true, fails: 'a constraint is violated' } as const;

export const sequelize = defineLibrary({
  name: 'sequelize',
  modules: { sequelize: '', 'sequelize-typescript': '' },
  api: {
    'Sequelize#define': { returns: 'Model' },
    'Sequelize#query|transaction|authenticate|sync|close': { promise: true },
    'Model.findOne|findByPk': { promise: true, nullable: 'null', when: 'no row matches', throwsWith: 'rejectOnEmpty' },
    'Model.findAll': { promise: true, returns: ARRAY },
    'Model.count|findAndCountAll': { promise: true },
    'Model.create|bulkCreate|update|upsert|destroy|findOrCreate': WRITES,
    'Model#save|update|destroy|reload': WRITES,
  },
});
