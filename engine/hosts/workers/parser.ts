import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../base/errors';
import { announceReady } from '../../base/supervised-worker';
import { pack, PARSING_STAGE, type ParseJob, type ParseResult } from '../../store/parse-job';
import { measure } from '../../syntax/measure';
import { parse } from '../../syntax/parse';
import { EXTRACTORS } from './layers';

const stage = workerData as Int32Array;

function causeOf(error: unknown): string {
  const overflow = error instanceof RangeError && /call stack/.test(error.message);
  return overflow ? 'is nested too deeply to analyse' : `could not be analysed: ${messageOf(error)}`;
}

function run({ text, dialect, layers, timed = false }: ParseJob): ParseResult {
  Atomics.store(stage, 0, PARSING_STAGE);
  const source = parse(text, dialect);
  const result: ParseResult = { summary: { metrics: measure(source).metrics, error: source.error }, layers: {} };
  layers.forEach((layer, index) => {
    Atomics.store(stage, 0, index);
    try {
      result.layers[layer] = pack(EXTRACTORS[layer](source, timed));
    } catch (error) {
      result.layers[layer] = causeOf(error);
    }
  });
  return result;
}

parentPort?.on('message', (job: ParseJob) => {
  try {
    parentPort?.postMessage(run(job));
  } catch (error) {
    parentPort?.postMessage({ failure: causeOf(error) } satisfies ParseResult);
  }
});
announceReady();
