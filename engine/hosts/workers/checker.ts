import { parentPort } from 'node:worker_threads';
import { announceReady } from '../../base/supervised-worker';
import { Check } from '../../semantics/types/check';
import type { CheckRequest, WorkerMessage } from '../../semantics/types/checker';
import { SourceCache } from '../../semantics/types/host';

const sources = new SourceCache();

const send = (message: WorkerMessage): void => parentPort?.postMessage(message);

parentPort?.on('message', (request: CheckRequest) => {
  sources.nextRequest();
  for (const result of new Check(request, sources).results()) send(result);
  send('done');
});
announceReady();
