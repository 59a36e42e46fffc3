import { ARRAY, defineLibrary, STRING } from './library';

const AT_ONCE = { runs: 'now', detached: true } as const;
const NOW = 'now';

export const language = defineLibrary({
  name: 'language',
  globals: true,
  api: {
    'Array#forEach': { recognisedBy: 'function', callback: { ...AT_ONCE, result: 'ignored' } },
    'Array#map|flatMap|reduce|reduceRight': { recognisedBy: 'function', callback: { ...AT_ONCE, result: 'collected' } },
    'Array#reduce|reduceRight': { folds: true },
    'Array#filter|some|every|find|findLast|findIndex|findLastIndex': {
      recognisedBy: 'function',
      callback: { ...AT_ONCE, result: 'tested' },
    },
    'Array#sort|toSorted': { recognisedBy: 'function', callback: { ...AT_ONCE, result: 'compared' } },
    'Array#find|findLast': { nullable: 'undefined', when: 'no item matches' },
    'Array#pop|shift': { nullable: 'undefined', when: 'the array is empty' },
    'Array#at': { nullable: 'undefined', when: 'the index is out of range' },
    'Array#indexOf|lastIndexOf|findIndex|findLastIndex': { index: true },
    'Array#map|flatMap|filter|slice|concat|flat|toSorted|toReversed|toSpliced|with|sort|reverse|splice': {
      returns: ARRAY,
    },
    'Array#slice|concat|flat|join|includes|indexOf|lastIndexOf|at|toSorted|toReversed|toSpliced|with': { pure: true },
    'Array#join': { returns: STRING },
    'Array#splice|pop|shift': { mutates: 'removes' },
    'Array#splice|push|unshift': { recognisedBy: 'anything' },
    'Array#push|unshift': { mutates: 'adds' },
    'Array#sort|reverse': { mutates: 'reorders' },
    'Array.from': { returns: ARRAY, dereferences: [0], callback: { runs: NOW, result: 'collected' } },
    'Array.isArray': { pure: true, narrows: 'present' },
    'Number.isInteger|isFinite': { pure: true, narrows: 'present' },
    Boolean: { pure: true, narrows: 'truthy' },

    'String#match': { recognisedBy: 'regexp', nullable: 'null', when: 'nothing matches', returns: ARRAY, pure: true },
    'String#replace|replaceAll': { recognisedBy: 'regexp', callback: { runs: NOW, result: 'collected' } },
    'String#split': { recognisedBy: 'string', returns: ARRAY, pure: true },
    'String#split|match': { nonEmpty: true },
    'String#indexOf|lastIndexOf|search': { index: true, pure: true },
    'String#includes|startsWith|endsWith|localeCompare': { pure: true },
    'String#replace|replaceAll|trim|trimStart|trimEnd|toLowerCase|toUpperCase|slice|substring|substr|padStart|padEnd|concat|repeat|normalize|charAt':
      { returns: STRING, pure: true },
    'String#trim|toLowerCase|toUpperCase': { recognisedBy: 'anything' },
    'Number#toFixed': { recognisedBy: 'anything', returns: STRING, pure: true },
    'Function#bind': { recognisedBy: 'this', pure: true },
    'Error|TypeError|RangeError': { pure: true },
    'Set#add': { mutates: 'adds' },
    String: { returns: STRING, converts: 'text', pure: true },
    'Number|parseInt|parseFloat': { returns: 'Number#', converts: 'number', pure: true },
    'Number.parseInt|parseFloat': { returns: 'Number#', converts: 'number', pure: true },
    'encodeURIComponent|encodeURI': { returns: STRING, converts: 'text', pure: true },
    'decodeURIComponent|decodeURI': { returns: STRING, converts: 'text', parses: true, fails: 'a `%` is stray' },
    BigInt: { dereferences: [0], parses: true, fails: 'the text is not an integer' },
    RegExp: { returns: 'RegExp#', parses: true, fails: 'the text is not a valid pattern' },
    'RegExp#exec': { nonEmpty: true, nullable: 'null', when: 'nothing matches', returns: ARRAY },
    'Date#toISOString': { returns: STRING, pure: true },
    [`Math.${Object.getOwnPropertyNames(Math).join('|')}`]: { pure: true },

    'Map#get': { nullable: 'undefined', when: 'the key is absent', pure: true },
    'Map#set': { mutates: 'adds' },
    'Map#delete|clear': { mutates: 'removes' },
    'Map#has': { pure: true },
    'Map#forEach': { callback: { runs: NOW, result: 'ignored' } },
    'WeakRef#deref': { nullable: 'undefined', when: 'the object has been collected' },

    'Object.keys|values|entries': { returns: ARRAY, dereferences: [0], pure: true, inspects: true },
    'Object.assign|fromEntries|getPrototypeOf|getOwnPropertyNames|defineProperty|hasOwn': { dereferences: [0] },
    'Object.getOwnPropertyDescriptor': { nullable: 'undefined', when: 'there is no such property', dereferences: [0] },
    'JSON.parse': { json: true, parses: true, fails: 'the text is not JSON' },
    'JSON.stringify': { returns: STRING, inspects: true },

    Promise: { callback: { runs: NOW, result: 'ignored', receives: ['Resolve#', 'Reject#'] } },
    'Resolve|Reject#': {},
    'Promise.all|allSettled|race|any|resolve|reject': { promise: true },
    'Promise.allSettled|resolve': { neverRejects: true },
    'Promise.all|allSettled': { nonEmpty: true },
    'Promise#then|catch|finally': {
      recognisedBy: 'function',
      promise: true,
      callback: { runs: 'later', result: 'awaited', detached: true },
    },
  },
});
