import { expect, test } from 'vitest';
import { wiringOf } from './ask';

test('an event reaches the listeners of the same emitter only', async () => {
  const { edges, possible } = await wiringOf({
    'bus.ts': `import { EventEmitter } from 'events'; export const bus = new EventEmitter(), other = new EventEmitter(); export enum Topic { Sent = 'mail.sent' }`,
    'a.ts': `import { bus, other, Topic } from './bus'; function log() {} function never() {}
      bus.on(Topic.Sent, log); other.on('mail.sent', never);
      export function send() { bus.emit('mail.sent'); }
      export function relay(some) { some.emit('mail.sent'); }`,
  });
  expect(edges).toEqual(['send > log event']);
  expect(possible).toEqual(['a.ts:4 ? log', 'a.ts:4 ? never']);
});

test('queues, job runners, sockets and commands', async () => {
  const { edges, entries } = await wiringOf({
    'bull.ts': `import { Queue, Worker } from 'bullmq'; const mails = new Queue('mail'), others = new Queue('other');
      new Worker('mail', async () => {}); export const mail = () => mails.add('welcome', {}), other = () => others.add('welcome', {});`,
    'nest.ts': `import { InjectQueue, Processor, Process } from '@nestjs/bull'; import { Queue } from 'bull';
      @Processor('audio') class Audio { @Process('cut') cut() {} @Process('mix') mix() {} }
      class Api { constructor(@InjectQueue('audio') private q: Queue) {} go() { this.q.add('mix', {}); } }`,
    'boss.ts': `import PgBoss from 'pg-boss'; const boss = new PgBoss(''); function bill() {} boss.work('bill', bill); export const ask = () => boss.send('bill');`,
    'own.ts': `export const SEAL = { id: 'doc.seal', handler: async () => {} }; export const finish = (jobs) => jobs.trigger({ name: 'doc.seal' });`,
    'server.ts': `import type { Socket } from 'socket.io'; function joined() {} export function wire(s: Socket) { s.on('join', joined); }`,
    'browser.ts': `import { io } from 'socket.io-client'; const s = io(); export const enter = () => s.emit('join');`,
    'cli.ts': `import { program } from 'commander'; function build() {} program.command('build <dir>').option('-w').action(build);`,
  });
  expect(edges).toEqual([
    'Api.go > Audio.mix queue',
    'ask > bill queue',
    'enter > joined event',
    'finish > SEAL.handler queue',
    'mail > Worker("mail") queue',
  ]);
  expect(entries.map((entry) => entry.replace(/ = .*/, ''))).toEqual([
    'command build',
    'job bill',
    'job cut',
    'job doc.seal',
    'job mail',
    'job mix',
    'listener join',
  ]);
});

test('stores and service locators hand back the project’s own functions', async () => {
  const { edges, possible } = await wiringOf({
    'z.ts': `import { create } from 'zustand'; import { persist } from 'zustand/middleware';
      export const useTabs = create<{}>()(persist((set, get) => ({ close: () => {}, closeAll: () => get().close() }), {}));
      export function outside() { useTabs.getState().closeAll(); }
      export function Tab() { const shut = useTabs((s) => s.close); shut(); }`,
    'p.ts': `import { defineStore } from 'pinia'; const useUser = defineStore('user', { actions: { login() {} } });
      export function submit() { useUser().login(); }`,
    'r.ts': `import { createSlice } from '@reduxjs/toolkit'; const slice = createSlice({ reducers: { added() {} } });
      export function add() { slice.actions.added(); }`,
    'd.ts': `import { container } from 'tsyringe'; class Clock { tick() {} } export function run() { container.resolve(Clock).tick(); }`,
    'v.js': `export const actions = { reload() {} };\nexport default { mounted() { this.$store.dispatch('feed/reload'); } };`,
  });
  expect(edges).toEqual([
    'Tab > close store',
    'add > reducers.added store',
    'closeAll > close store',
    'outside > closeAll store',
    'run > Clock.tick injection',
    'submit > actions.login store',
  ]);
  expect(possible).toEqual(['v.js:2 ? actions.reload']);
});
