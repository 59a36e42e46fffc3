// What is known about a value on each path, as seen through the detector that relies on it most.
import { describe } from 'vitest';
import { testExamples } from '../../features/findings/cases';

describe('guards', () => {
  testExamples('check-then-use', {
    firm: {
      'a use in the else branch': `
      export function f(user) {
        if (user !== null) return 'known';
        else return user.name; // !
      }`,
      'a guard on another value': `
      export function f(user, team) {
        if (!user) console.warn('no user');
        if (!team) return null;
        return user.team; // !
      }`,
    },
    contradictions: {
      'a use after the guarded block': `
      export function f(user) {
        if (user) console.log(user.id);
        return user.name; // !
      }`,
    },
    harmless: {
      'and, or and the conditional': `
      export function f(user) {
        if (!user) console.warn('no user');
        return [user && user.id, !user || user.banned, user ? user.name : ''];
      }`,
      'typeof, instanceof and Array.isArray': `
      export function f(value) {
        if (value == null) console.warn('no value');
        if (typeof value === 'function') return value.name;
        if (value instanceof Date) return value.getTime();
        return Array.isArray(value) ? value.flat() : null;
      }`,
      'an optional chain that was truthy or equal to something': `
      export function f(user) {
        if (!user) console.warn('no user');
        if (user?.admin) return user.name;
        return user?.role === 'guest' ? user.id : null;
      }`,
      "a loop's condition": `
      export function f(node) {
        if (!node) console.warn('empty');
        while (node) node = node.next;
      }`,
      'a switch on an optional chain': `
      export function f(event) {
        switch (event?.type) {
          case 'key':
            return event.key;
          default:
            return null;
        }
      }`,
      'a logical assignment': `
      export function f(options) {
        if (!options) console.warn('no options');
        options ??= {};
        return options.port;
      }`,
      'a predicate': `
      import { isUser } from 'model';
      export function f(user) {
        if (!user) console.warn('no user');
        return isUser(user) ? user.name : '';
      }`,
    },
  });
});

describe('early exits', () => {
  testExamples('check-then-use', {
    firm: {
      'a break that leaves only a switch': `
      export function f(user, mode) {
        if (!user) {
          switch (mode) {
            default:
              break;
          }
        }
        return user.name; // !
      }`,
    },
    leads: {
      'a return that leaves only a callback': `
      export function f(user, hooks) {
        if (!user) hooks.forEach((hook) => { return hook(); });
        return user.name; // !
      }`,
    },
    harmless: {
      'return and throw': `
      export function f(user, team) {
        if (!user) return null;
        if (!team) throw new Error('no team');
        return user.name + team.name;
      }`,
      'continue and break': `
      export function f(rows) {
        for (const row of rows) {
          if (!row) continue;
          if (!row.owner) break;
          console.log(row.id, row.owner.name);
        }
      }`,
      'a labelled continue': `
      export function f(tables) {
        outer: for (const table of tables) {
          for (const row of table) {
            if (!row) continue outer;
            console.log(row.id);
          }
        }
      }`,
      'every branch below the test leaves': `
      export function f(user, strict) {
        if (!user) {
          if (strict) throw new Error('no user');
          else return null;
        }
        return user.name;
      }`,
    },
  });
});

describe('assertions', () => {
  testExamples('check-then-use', {
    firm: {
      'an assertion about something else': `
      import assert from 'node:assert';
      export function f(user, id) {
        if (!user) console.warn('no user');
        assert(id > 0);
        return user.name; // !
      }`,
    },
    harmless: {
      'assert and assert.ok': `
      import assert from 'node:assert';
      export function f(user, team) {
        if (!user) console.warn('no user');
        if (!team) console.warn('no team');
        assert(user);
        assert.ok(team !== undefined && team !== null);
        return user.name + team.name;
      }`,
      invariant: `
      import invariant from 'tiny-invariant';
      export function f(user) {
        if (!user) console.warn('no user');
        invariant(user, 'user is required');
        return user.name;
      }`,
      "a project's own assertion, whatever its name": {
        'must.ts': `
        export function must(value: unknown): asserts value {
          if (!value) throw new Error('missing');
        }`,
        'main.ts': `
        import { must } from './must';
        export function f(user?: { name: string }) {
          if (!user) console.warn('no user');
          must(user);
          return user.name;
        }`,
      },
    },
  });
});

describe('calls that never return', () => {
  testExamples('check-then-use', {
    firm: {
      'a helper that only logs': `
      function complain(text) { console.error(text); }
      export function f(user) {
        if (!user) complain('no user');
        return user.name; // !
      }`,
      'a helper in another file that only logs': {
        'report.js': `
        export function complain(text) { console.error(text); }`,
        'main.js': `
        import { complain } from './report.js';
        export function f(user) {
          if (!user) complain('no user');
          return user.name; // !
        }`,
      },
    },
    harmless: {
      'a helper that throws through another': `
      function raise(error) { throw error; }
      function complain(text) { raise(new Error(text)); }
      export function f(user) {
        if (!user) complain('no user');
        return user.name;
      }`,
      'process.exit': `
      export function f(config) {
        if (!config) process.exit(1);
        return config.port;
      }`,
      'a helper that always throws': `
      function complain(text) { throw new Error(text); }
      export function f(user) {
        if (!user) complain('no user');
        return user.name;
      }`,
      'a helper in another file that ends the process': {
        'report.js': `
        exports.complain = (text) => {
          console.error(text);
          process.exit(1);
        };`,
        'main.js': `
        const report = require('./report');
        module.exports = (user) => {
          if (!user) report.complain('no user');
          return user.name;
        };`,
      },
      'a method that always throws': `
      export class Parser {
        unexpected() { throw new SyntaxError('Unexpected end'); }
        read(token) {
          if (!token) this.unexpected();
          return token.value;
        }
      }`,
      'the throwing calls of frameworks': `
      import { notFound, redirect } from 'next/navigation';
      export function f(user, post) {
        if (!user) redirect('/login');
        if (!post) notFound();
        return user.name + post.title;
      }`,
    },
    unproven: {
      'a method of a parameter that some library never returns from': `
      export function f(ctx, team) {
        if (!team) ctx.throw(404);
        return team.name;
      }`,
      'a function from a package, which may throw': `
      import { complain } from 'reporter';
      export function f(user) {
        if (!user) complain('no user');
        return user.name;
      }`,
    },
  });
});

describe('flags', () => {
  testExamples('check-then-use', {
    harmless: {
      'a flag that holds the test': `
      export function f(user) {
        const known = user !== null && user !== undefined;
        return known ? user.name : '';
      }`,
      'a negated flag with an early exit': `
      export function f(user, team) {
        const incomplete = !user || !team;
        if (incomplete) return null;
        return user.name + team.name;
      }`,
      'a flag that a branch clears': `
      export function f(user) {
        let valid = true;
        if (!user) valid = false;
        return valid ? user.name : '';
      }`,
      'a message that a branch sets': `
      export function f(user) {
        let problem;
        if (!user) problem = 'no user';
        if (problem) throw new Error(problem);
        return user.name;
      }`,
      'a flag made from another flag': `
      export function f(user, open) {
        const known = Boolean(user);
        const allowed = known && open;
        if (!user) console.warn('no user');
        return allowed ? user.name : '';
      }`,
      'a value derived through an optional chain': `
      export function f(user) {
        const id = user?.id;
        if (!id) return null;
        return user.name;
      }`,
    },
  });
});

describe('correlated conditions', () => {
  testExamples('check-then-use', {
    leads: {
      'the same condition leads to the use': `
      export function f(user, strict) {
        if (strict && !user) console.warn('no user');
        if (strict) return user.name; // !
        return '';
      }`,
    },
    harmless: {
      'an exit and a use under one condition': `
      export function f(user, strict) {
        if (strict && !user) return null;
        return strict ? user.name : '';
      }`,
      'one of two must be there': `
      export function f(file, url) {
        if (!file && !url) throw new Error('Give a file or a URL');
        return file ? file.name : url.href;
      }`,
      'both missing, then each in turn': `
      export function compare(a, b) {
        if (!a && !b) return 0;
        if (!a) return b.rank;
        if (!b) return a.rank;
        return a.rank - b.rank;
      }`,
      'a value that was made under the same comparison': `
      export function f(kind, open) {
        const file = kind === 'file' ? open() : null;
        if (kind === 'file') file.close();
      }`,
    },
    unproven: {
      'a use under a condition that may be tied to the test': `
      export function f(job) {
        if (!job.result) console.log('still running');
        if (job.state === 'done') return job.result.rows;
        return [];
      }`,
    },
  });
});
