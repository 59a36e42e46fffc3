import { parentPort } from 'node:worker_threads';
import { Check } from './check';
import type { CheckRequest, WorkerMessage } from './checker';
import { SourceCache } from './host';

const sources = new SourceCache();

const send = (message: WorkerMessage): void => parentPort?.postMessage(message);

parentPort?.on('message', (request: CheckRequest) => {
  sources.nextRequest();
  for (const result of new Check(request, sources).results()) send(result);
  send('done');
});
