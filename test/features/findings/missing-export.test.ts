import { testCases } from './cases';

testCases('missing-export', {
  firm: {
    'a name that was added to another module': {
      'app.js': `module.exports = { name: 'app' };`,
      'tools.js': `exports.size = 1;`,
      'boot.js': `const tools = require('./tools');\ntools.log = (text) => console.log(text);`,
      'main.js': `const app = require('./app');\nexports.run = () => app.log('run'); // !`,
    },
    'an import of a renamed function': {
      'dates.js': `
        export function formatDay(date) { return date.toDateString(); }`,
      'main.js': `
        import { formatDate } from './dates.js'; // !
        export const today = () => formatDate(new Date());`,
    },
    'a default import of a module that has none': {
      'dates.js': `
        export function formatDay(date) { return date.toDateString(); }`,
      'main.js': `
        import formatDay from './dates.js'; // !
        export const today = () => formatDay(new Date());`,
    },
    'a function that CommonJS defines and leaves out': {
      'text.js': `
        function slug(text) { return text.toLowerCase(); }
        function trim(text) { return text.trim(); }
        module.exports = { slug };`,
      'main.js': `
        const { trim } = require('./text'); // !
        module.exports = (text) => trim(text);`,
    },
    'a name that no module behind a barrel has': {
      'lib/a.js': `
        export const a = 1;`,
      'lib/index.js': `
        export * from './a.js';`,
      'main.js': `
        import { b } from './lib/index.js'; // !
        console.log(b);`,
    },
    'a member of a namespace import': {
      'api.js': `
        export const getUser = (id) => id;`,
      'main.js': `
        import * as api from './api.js';
        export const load = () => api.getUsers(); // !`,
    },
    'a member of a required module': {
      'mail.js': `
        exports.send = (to) => to;`,
      'main.js': `
        const mail = require('./mail');
        module.exports = (to) => mail.sendMail(to); // !`,
    },
  },
  harmless: {
    'a name that another importer adds': {
      'app.js': `module.exports = { name: 'app' };`,
      'boot.js': `const app = require('./app');\napp.log = (text) => console.log(text);`,
      'main.js': `const app = require('./app');\nexports.run = () => app.log('run');`,
    },
    'a name that an arrow sets through the `this` of its module': {
      'config.js': `exports.load = () => { this.values = {}; };`,
      'main.js': `const config = require('./config');\nexports.port = () => config.values.port;`,
    },
    'an ES entry around a build that may be CommonJS': {
      'index.mjs': "import all from './index.js';\nexport const { run } = all;",
      'index.ts': 'export const run = () => 1;',
    },
    'a barrel that also re-exports a package': {
      'lib.js': `
        export * from 'lodash-es';
        export const own = 1;`,
      'main.js': `
        import { chunk } from './lib.js';
        console.log(chunk([1], 1));`,
    },
    'exports made in a loop': {
      'verbs.js': `
        exports.all = [];
        for (const verb of ['get', 'post']) exports[verb] = (url) => [verb, url];`,
      'main.js': `
        const { post } = require('./verbs');
        post('/');`,
    },
    'a namespace that mixins extend': {
      'user/create.js': `
        module.exports = function (User) { User.create = (name) => ({ name }); };`,
      'user/index.js': `
        const User = module.exports;
        User.count = () => 0;
        require('./create')(User);`,
      'main.js': `
        const user = require('./user');
        user.create('Ada');`,
    },
    'spread exports': {
      'base.js': `
        module.exports = { port: 80 };`,
      'config.js': `
        module.exports = { ...require('./base'), host: 'localhost' };`,
      'main.js': `
        const { port } = require('./config');
        console.log(port);`,
    },
    'types, enums and namespaces': {
      'model.ts': `
        export interface User { name: string }
        export enum Role { Admin }
        export namespace Ids { export const first = 1; }
        export const { a, b: [c] } = { a: 1, b: [2] };`,
      'main.ts': `
        import { User, Role, Ids, c } from './model';
        export const user: User = { name: String(Role.Admin + Ids.first + c) };`,
    },
    'an optional hook that is tested first': {
      'plugin.js': `
        exports.name = 'plugin';`,
      'main.js': `
        const plugin = require('./plugin');
        if (typeof plugin.setup === 'function') plugin.setup();`,
    },
    'an exported instance': {
      'bus.js': `
        const { EventEmitter } = require('events');
        module.exports = new EventEmitter();
        module.exports.ready = false;`,
      'main.js': `
        const bus = require('./bus');
        bus.emit('start');`,
    },
  },
});
