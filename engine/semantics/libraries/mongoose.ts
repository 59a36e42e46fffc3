import { ARRAY, defineLibrary } from './library';

const QUERY = { promise: true, lazy: true } as const;
const REFINED = { ...QUERY, refines: true } as const;
const NO_MATCH = { nullable: 'null', when: 'no document matches' } as const;
const REFINEMENTS = 'select|populate|lean|sort|limit|skip|where|session|collation|setOptions';

export const mongoose = defineLibrary({
  name: 'mongoose',
  modules: { mongoose: '' },
  api: {
    model: { returns: 'Model#' },
    'models.*': { is: 'Model#' },
    connect: { promise: true, fails: 'the server cannot be reached' },
    createConnection: { returns: 'Connection#' },
    connection: { is: 'Connection#' },
    'Connection#model': { returns: 'Model#' },

    'Model#findOne|findById|findOneAndDelete|findByIdAndDelete|exists': { ...QUERY, ...NO_MATCH, chains: 'One#' },
    // With `upsert` these always give a document.
    'Model#findOneAndUpdate|findByIdAndUpdate|findOneAndReplace': { ...QUERY, chains: 'Query#' },
    'Model#updateOne|updateMany|deleteOne|deleteMany|replaceOne|countDocuments': { ...QUERY, chains: 'Query#' },
    'Model#find|distinct': { ...QUERY, chains: 'Many#' },
    'Model#create|insertMany|bulkWrite': { promise: true, fails: 'a document is not valid' },

    [`One#${REFINEMENTS}`]: { ...REFINED, ...NO_MATCH, chains: 'One#' },
    'One#exec': { promise: true, ...NO_MATCH },
    'One#orFail': { ...REFINED, fails: 'no document matches', chains: 'Query#' },
    [`Many#${REFINEMENTS}`]: { ...REFINED, chains: 'Many#' },
    'Many#exec|then': { promise: true, returns: ARRAY },
    [`Query#${REFINEMENTS}`]: { ...REFINED, chains: 'Query#' },
    'Query#exec': { promise: true },
    'One|Query#then': { promise: true },
  },
});
