import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError } from '../../base/errors';
import { MAX_LOG_BYTES } from './report';

/** Copies standard input to a private file that goes with the process, so that a piped log is read like any other. */
export async function saveStandardInput(): Promise<string> {
  if (process.stdin.isTTY)
    throw new InputError('Nothing is piped in. Pipe a log into "faultline logs -", or name a file.');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'faultline-'));
  process.once('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  const file = path.join(folder, 'standard-input');
  const handle = await fs.promises.open(file, 'w');
  // The program handles these signals itself, so they would not end a wait for input.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.stdin.destroy());
  try {
    let size = 0;
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      await handle.writeFile(chunk);
      if ((size += chunk.length) > MAX_LOG_BYTES) break;
    }
  } finally {
    await handle.close();
  }
  return file;
}
