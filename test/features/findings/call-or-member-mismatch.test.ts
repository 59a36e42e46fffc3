import { testCases } from './cases';

testCases('call-or-member-mismatch', {
  firm: {
    'a method that the class does not have': `
      export class Cart {
        recalculate() { this.total = 0; }
        clear() {
          this.recalc(); // !
        }
      }`,
    'a call that leaves out an argument that is dereferenced': {
      'audit.js': `
        export function record(action, user) {
          return action + ' by ' + user.name;
        }`,
      'main.js': `
        import { record } from './audit.js';
        export const login = () => record('login'); // !`,
    },
  },
  leads: {
    'a field that only an unrelated class has': {
      'server.js': `
        export class Server { constructor() { this.settings = {}; } }`,
      'main.js': `
        export class Jobs {
          describe() { return this.settings.schedule; } // !
        }`,
    },
  },
  harmless: {
    'a result that is left out where an error is given': `
      function complete(error, result) {
        if (error) return console.error(error);
        return result.rows;
      }
      export const fail = (error) => complete(error);`,
    'an action creator, which does not take what its reducer does': {
      'slice.js': `
        import { createSlice } from '@reduxjs/toolkit';
        const slice = createSlice({ reducers: { rename: (state, action) => { state.name = action.payload; } } });
        export const { rename } = slice.actions;`,
      'main.js': `
        import { rename } from './slice.js';
        export const submit = (dispatch, name) => dispatch(rename(name));`,
    },
    'a method that subclasses must supply': {
      'base.js': `
        export class Report {
          print() { return this.render(); }
        }`,
      'sales.js': `
        import { Report } from './base.js';
        export class Sales extends Report {
          render() { return 'sales'; }
        }`,
    },
    'an argument that only one mode needs': `
      function blend(mode, colour) {
        if (mode !== 'custom') return 0;
        return colour.red;
      }
      export const none = () => blend('none');`,
    'optional and rest parameters': `
      function log(text, options = {}, ...rest) {
        return [text, options.level, rest.length];
      }
      export const lines = [log('a'), log('a', {}, 1, 2)];`,
    'a function that sorts out its own arguments': `
      function get(url, options, done) {
        if (typeof options === 'function') {
          done = options;
          options = {};
        }
        done(url, options.method);
      }
      get('/', console.log);`,
    'a method of a base class from a package': `
      import { EventEmitter } from 'node:events';
      export class Job extends EventEmitter {
        finish() { this.emit('done'); }
      }`,
    'a class that a mixin extends': `
      import { events } from 'mixins';
      export class Job {
        finish() { this.trigger('done'); }
      }
      Object.assign(Job.prototype, events);`,
    'methods copied from the options': `
      export class Widget {
        constructor(options) { Object.assign(this, options); }
        click() { this.onClick(); }
      }`,
    'a hook that is tested first': `
      export class Widget {
        mount() {
          if (this.onMount) this.onMount();
        }
      }`,
  },
});
