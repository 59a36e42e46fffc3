import fs from 'node:fs';
import path from 'node:path';
import type { z } from 'zod';
import { codeOf } from '../../../base/errors';
import { cacheFolder, writeAtomically } from '../../../base/storage';

// Saved verdicts cost money. Each record is a file of its own that is replaced whole, so that processes need no lock
// and a kill loses nothing that was saved. docs/prediction.md gives the format.

const FORMAT_VERSION = 1;

/** A file that this release cannot read keeps its name, and the record goes to the next: `a.json`, `a.1.json`, … */
const MAX_SLOTS = 20;

export const verdictFolder = (...parts: string[]): string => path.join(cacheFolder(), 'verdicts', ...parts);

/** A rename is only as durable as its folder. Windows cannot open one, and needs no such step. */
function flushFolder(folder: string): void {
  try {
    const descriptor = fs.openSync(folder, 'r');
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  } catch {
    // The record is in place all the same.
  }
}

/** A folder of records of one shape. */
export class Shelf<T extends object> {
  constructor(
    private readonly name: string,
    private readonly shape: z.ZodType<T>,
  ) {}

  read(id: string): T | undefined {
    return this.locate(id)?.record;
  }

  /** Throws if the disk refuses. */
  write(id: string, record: T, { durable = true } = {}): void {
    const slot = this.locate(id);
    if (!slot) throw new Error(`${verdictFolder(this.name, id)}.json and its successors cannot be read`);
    writeAtomically(slot.file, `${JSON.stringify({ version: FORMAT_VERSION, ...record })}\n`, { durable });
    if (durable) flushFolder(path.dirname(slot.file));
  }

  /** Every record whose file name is wanted, and how many such files are damaged or from a newer release. */
  all(isWanted: (name: string) => boolean = () => true): { records: T[]; unreadable: number } {
    const folder = verdictFolder(this.name);
    const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
    const found = names.filter(isWanted).map((name) => this.parse(path.join(folder, name)));
    const records = found.flatMap((record) => (typeof record === 'string' ? [] : [record]));
    return { records, unreadable: found.filter((record) => record === 'foreign').length };
  }

  private locate(id: string): { file: string; record?: T } | undefined {
    for (let slot = 0; slot < MAX_SLOTS; slot++) {
      const file = verdictFolder(this.name, `${id}${slot === 0 ? '' : `.${slot}`}.json`);
      const record = this.parse(file);
      if (record !== 'foreign') return { file, record: record === 'absent' ? undefined : record };
    }
    return undefined;
  }

  private parse(file: string): T | 'absent' | 'foreign' {
    try {
      const json = JSON.parse(fs.readFileSync(file, 'utf8')) as { version?: unknown };
      return json.version === FORMAT_VERSION ? this.shape.parse(json) : 'foreign';
    } catch (error) {
      return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR' ? 'absent' : 'foreign';
    }
  }
}
