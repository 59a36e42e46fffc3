import { defineLibrary } from './library';

export const commander = defineLibrary({
  name: 'commander',
  modules: { commander: '' },
  api: {
    program: { is: 'Command#' },
    'Command#command|name|description|summary|version|alias|argument|arguments|option|requiredOption|addOption': {
      returns: 'Command#',
    },
    'Command#action': {
      returns: 'Command#',
      receives: { channel: 'command', via: 'event', name: 'chain', entry: 'command' },
    },
  },
});
