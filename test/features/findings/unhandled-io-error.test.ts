import { testCases } from './cases';

testCases('unhandled-io-error', {
  leads: {
    'a file stream piped to a response': `
      const fs = require('fs');
      module.exports = (file, res) => {
        fs.createReadStream(file).pipe(res); // !
      };`,
    'a child process with no error listener': `
      import { spawn } from 'node:child_process';
      export function convert(file, done) {
        const child = spawn('ffmpeg', ['-i', file]); // !
        child.on('close', done);
      }`,
    'a synchronous write in a timer': `
      import fs from 'node:fs';
      export function autosave(file, state) {
        setInterval(() => {
          fs.writeFileSync(file, JSON.stringify(state)); // !
        }, 1000);
      }`,
  },
  harmless: {
    'an error listener': `
      import { spawn } from 'node:child_process';
      export function convert(file, done) {
        const child = spawn('ffmpeg', ['-i', file]);
        child.on('error', done).on('close', done);
      }`,
    'a pipeline': `
      import fs from 'node:fs';
      import { pipeline } from 'node:stream/promises';
      export const send = (file, res) => pipeline(fs.createReadStream(file), res);`,
    'a stream that is handed to the caller': `
      import fs from 'node:fs';
      export function open(file) {
        const stream = fs.createReadStream(file);
        return stream;
      }`,
    'a stream that is read by for await': `
      import fs from 'node:fs';
      export async function size(file) {
        let total = 0;
        for await (const chunk of fs.createReadStream(file)) total += chunk.length;
        return total;
      }`,
  },
});
