import { defineLibrary } from './library';
import type { Message } from './wiring';

const queue = (channel: string, name?: Message['name']): Message => ({ channel, via: 'queue', name, entry: 'job' });

/** Job runners and schedulers that need only a few lines each. */
export const jobs = defineLibrary({
  name: 'jobs',
  modules: {
    'pg-boss': 'PgBoss',
    agenda: 'Agenda',
    '@hokify/agenda': 'Agenda',
    inngest: '',
    'node-cron': 'cron',
    cron: '',
  },
  api: {
    'PgBoss.PgBoss': { is: 'PgBoss' },
    'PgBoss#send|sendAfter|sendThrottled|sendDebounced|schedule': { sends: queue('pg-boss') },
    'PgBoss#work': { receives: queue('pg-boss') },
    'Agenda.Agenda': { is: 'Agenda' },
    'Agenda#now|every|schedule|create': { sends: queue('agenda') },
    'Agenda#define': { receives: queue('agenda') },
    'Inngest#send': { sends: queue('inngest', { keys: ['name'] }) },
    'Inngest#createFunction': { receives: queue('inngest', { keys: ['event', 'cron'] }) },
    'cron.schedule': { receives: queue('schedule') },
    CronJob: { receives: queue('schedule') },
  },
});
