import { InputError } from '../base/errors';

const MAX_ATTEMPTS = 4;

/** A file no longer holds the text that its snapshot knows. Let it pass: `consistently` deals with it. */
export class FileChanged extends Error {
  constructor(readonly file: string) {
    super(`${file} changed while it was being analysed.`);
  }
}

/** Runs work that takes its own snapshots, and again from the start if a file changes under it. */
export async function consistently<T>(work: () => T | Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof FileChanged)) throw error;
      if (attempt < MAX_ATTEMPTS) continue;
      throw new InputError({
        kind: 'state',
        cause: `Files changed during each of ${attempt} attempts to analyse them, last ${error.file}.`,
        waysOut: ['try again when nothing is writing to the project', 'exclude that file in faultline.json'],
      });
    }
  }
}
