import { setImmediate } from 'node:timers/promises';

const FILES_BETWEEN_PAUSES = 200;

/** For a loop over a project's files, of which `done` are behind it. Now and then it makes way for other calls, and sees a cancel. */
export async function pauseAfter(done: number, signal?: AbortSignal): Promise<void> {
  if (done % FILES_BETWEEN_PAUSES === 0) await setImmediate(undefined, { signal });
}
