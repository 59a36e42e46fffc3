import { parse } from 'jsonc-parser';
import type { z } from 'zod';
import { readText } from '../../../base/read-text';
import { failureFrom } from '../failure';
import type { RunResult } from '../process/sandbox';

const STDERR_TAIL = 2000;

/** The lines of output that are JSON of this shape. CLIs mix notices in, and add new kinds of event. */
export function events<T>(output: string, shape: z.ZodType<T>): T[] {
  return output.split('\n').flatMap((line) => {
    try {
      const values: unknown[] = [JSON.parse(line)].flat();
      return values.flatMap((value) => shape.safeParse(value).data ?? []);
    } catch {
      return [];
    }
  });
}

/** Undefined unless the text has this shape. Comments are allowed. */
export function parseJson<T>(text: string, shape: z.ZodType<T>): T | undefined {
  return shape.safeParse(parse(text)).data;
}

export function readJson<T>(file: string, shape: z.ZodType<T>): T | undefined {
  return parseJson(readText(file).text ?? '', shape);
}

/** For a run that gave no account of its own on standard output. */
export function exitFailure({ stderr, exitCode, failure }: RunResult): unknown {
  return failure ?? failureFrom(stderr.trim().slice(-STDERR_TAIL) || `It ended with status ${exitCode} and no answer.`);
}
