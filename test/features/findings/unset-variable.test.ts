import { testCases } from './cases';

testCases('unset-variable', {
  firm: {
    'null under the opposite of an earlier condition': `
      export function run(quiet) {
        const log = null;
        if (quiet) console.debug('quiet'); else console.debug('loud');
        if (!quiet) log.write('start'); // !
      }`,
    'a variable that is declared and never given its list': `
      export function ids(rows) {
        let found;
        for (const row of rows) found.push(row.id); // !
        return found;
      }`,
    'a variable read after it was cleared': `
      export function finish(open) {
        let stream = open();
        stream.end();
        stream = null;
        return stream.bytesWritten; // !
      }`,
  },
  leads: {
    'a branch that sets nothing': `
      export function area(shape, shapes) {
        let measure;
        if (shape.kind === 'circle') measure = shapes.circle;
        else if (shape.kind === 'square') measure = shapes.square;
        return measure.of(shape); // !
      }`,
    'a search loop that may find nothing': `
      export function owner(users, id) {
        let match = null;
        for (const user of users) if (user.id === id) match = user;
        return match.name; // !
      }`,
    'a finally block that closes what may never have opened': `
      export async function query(pool, sql) {
        let client;
        try {
          client = await pool.connect();
          return await client.query(sql);
        } finally {
          client.release(); // !
        }
      }`,
    'state that is null in the first render': {
      'profile.jsx': `
        import { useEffect, useState } from 'react';
        export function Profile({ api }) {
          const [user, setUser] = useState(null);
          useEffect(() => api.watch(setUser), [api]);
          return <h1>{user.name}</h1>; // !
        }`,
    },
  },
  contradictions: {
    'a default of null': `
      const suffix = (name = null) => name.split('.').at(-1); // !
      export const png = suffix('logo.png');`,
  },
  harmless: {
    'a variable that a callback in the `try` sets': `
      export function missing(files, open) {
        let current;
        try {
          files.forEach((file) => {
            current = file;
            open(file);
          });
        } catch {
          return current.name;
        }
      }`,
    'a variable that the callback of `replace` sets': `
      export function yearOf(text) {
        let date;
        text.replace(/\\d{4}/, (year) => { date = new Date(year); });
        return date.getFullYear();
      }`,
    'an optional separator for a list that is named like a module': {
      'main.ts': `export const trail = (path: string[], glue?: string) => path.join(glue);`,
    },
    'every branch sets it or leaves': `
      export function parser(kind, parsers) {
        let chosen;
        switch (kind) {
          case 'json':
            chosen = parsers.json;
            break;
          case 'yaml':
            chosen = parsers.yaml;
            break;
          default:
            throw new Error('Unknown kind');
        }
        return chosen.create();
      }`,
    'a promise executor sets it at once': `
      export function settled() {
        let finish;
        const done = new Promise((resolve) => (finish = resolve));
        finish();
        return done;
      }`,
    'it is set and used under one condition': `
      export function run(job, timed, clock) {
        let timer;
        if (timed) timer = clock.start();
        job();
        if (timed) timer.stop();
      }`,
    'a catch that leaves': `
      export function port(text) {
        let config;
        try {
          config = JSON.parse(text);
        } catch {
          return 80;
        }
        return config.port;
      }`,
    'state that is tested before the render': {
      'profile.jsx': `
        import { useState } from 'react';
        export function Profile() {
          const [user] = useState(null);
          if (!user) return null;
          return <h1>{user.name}</h1>;
        }`,
    },
  },
  unproven: {
    'the round before has set it': `
      export function link(nodes) {
        let previous = null;
        for (let i = 0; i < nodes.length; i++) {
          if (i > 0) previous.next = nodes[i];
          previous = nodes[i];
        }
      }`,
  },
});
