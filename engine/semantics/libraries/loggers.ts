import { defineLibrary } from './library';

export const loggers = defineLibrary({
  name: 'loggers',
  modules: { pino: '', winston: 'winston' },
  api: {
    '': { returns: 'Logger#' },
    pino: { returns: 'Logger#' },
    'winston.createLogger': { returns: 'Logger#' },
    'winston.Logger#': { is: 'Logger#' },
    'Logger#child': { returns: 'Logger#' },
    'Logger#error|warn|info|debug': { logs: true },
  },
});
