import { defineLibrary } from './library';

const QUEUE = { channel: 'bull', via: 'queue' } as const;
const OF_RECEIVER = { ...QUEUE, name: 'receiver' } as const;

export const bull = defineLibrary({
  name: 'bull',
  modules: { bullmq: '', bull: 'Queue', '@nestjs/bull': '', '@nestjs/bullmq': '' },
  api: {
    'Queue|InjectQueue': { names: true },
    'Queue.Queue': { is: 'Queue' },
    'Queue#add|addBulk|upsertJobScheduler': { sends: OF_RECEIVER },
    'Queue#process': { receives: { ...OF_RECEIVER, entry: 'job' } },
    Worker: { receives: { ...QUEUE, entry: 'job' } },
    Processor: { names: true, receives: { ...QUEUE, entry: 'job', method: 'process' } },
    Process: { receives: { ...OF_RECEIVER, entry: 'job' } },
  },
});
