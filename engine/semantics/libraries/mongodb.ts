import { ARRAY, defineLibrary } from './library';

export const mongodb = defineLibrary({
  name: 'mongodb',
  modules: { mongodb: '' },
  api: {
    'MongoClient#connect': { promise: true, returns: 'MongoClient#', fails: 'the server cannot be reached' },
    'MongoClient#db': { returns: 'Db#' },
    'Db#collection': { returns: 'Collection#' },
    'Collection#findOne': { promise: true, nullable: 'null', when: 'no document matches' },
    'Collection#insertOne|insertMany|updateOne|updateMany|replaceOne|deleteOne|deleteMany|countDocuments': {
      promise: true,
    },
    'Collection#find|aggregate': { returns: 'FindCursor#' },
    'FindCursor#sort|limit|skip|project': { returns: 'FindCursor#' },
    'FindCursor#toArray': { promise: true, returns: ARRAY },
    'FindCursor#forEach': { promise: true },
  },
});
