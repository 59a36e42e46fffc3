import { defineLibrary } from './library';

export const parsers = defineLibrary({
  name: 'parsers',
  modules: { json5: 'JSON5', yaml: 'YAML', 'js-yaml': 'YAML' },
  api: {
    'JSON5.parse': { json: true, parses: true, fails: 'the text is not JSON5' },
    'YAML.parse|load': { json: true, parses: true, fails: 'the text is not YAML' },
  },
});
