import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { addAbortSignal } from 'node:stream';

/** Copies standard input to a private file that goes with the process, so that what is piped in is read like any file. */
export async function saveStandardInput(maxBytes: number, signal: AbortSignal): Promise<string> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'faultline-'));
  process.once('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  const file = path.join(folder, 'standard-input');
  const handle = await fs.promises.open(file, 'w');
  addAbortSignal(signal, process.stdin);
  try {
    let size = 0;
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      await handle.writeFile(chunk);
      if ((size += chunk.length) > maxBytes) break;
    }
  } finally {
    await handle.close();
  }
  return file;
}
