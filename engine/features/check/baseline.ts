import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { diskProblem, InputError, messageOf } from '../../base/errors';
import { ancestors, comparePaths, relativePath } from '../../base/paths';
import { writeAtomically } from '../../base/storage';
import { idWithinFile, type Finding } from '../findings';

export const BASELINE_FILE = 'faultline-baseline.json';
const VERSION = 1;

/** Only `file` and `id` are matched. The rest is written for whoever reviews the file. */
const baselineSchema = z.object({
  version: z.literal(VERSION),
  findings: z.array(z.object({ file: z.string(), id: z.string() })),
});

type Placed = Finding & { file: string };

const damaged = (file: string, cause: string): InputError =>
  new InputError({
    kind: 'state',
    cause: `The baseline ${file} ${cause}.`,
    waysOut: ['restore it', 'write it again with faultline check --write-baseline'],
  });

/** The file's value, or what is wrong with it. Throws for a newer version, which must be neither read nor replaced. */
function readJson(file: string): { value?: unknown; problem?: string } {
  let value: unknown;
  try {
    if (!fs.statSync(file).isFile()) return { problem: 'is not a file' };
    value = JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\ufeff/, ''));
  } catch (error) {
    return { problem: error instanceof SyntaxError ? 'is damaged: it is not valid JSON' : diskProblem(error) };
  }
  const version = z.object({ version: z.number() }).safeParse(value).data?.version ?? VERSION;
  if (version <= VERSION) return { value };
  const cause = `The baseline ${file} has version ${version}, and this Faultline reads version ${VERSION}.`;
  throw new InputError({ kind: 'state', cause, waysOut: ['update Faultline', 'delete the file'] });
}

/** The nearest baseline at or above a folder, within its repository. */
function findBaseline(root: string): string | undefined {
  for (const folder of ancestors(root)) {
    if (fs.existsSync(path.join(folder, BASELINE_FILE))) return path.join(folder, BASELINE_FILE);
    if (fs.existsSync(path.join(folder, '.git'))) break;
  }
  return undefined;
}

/** A filter that takes out what the project's baseline holds. Undefined if there is no baseline. */
export function readBaseline(root: string): (<T extends Placed>(findings: readonly T[]) => T[]) | undefined {
  const file = findBaseline(root);
  if (file === undefined) return undefined;
  const { value, problem } = readJson(file);
  if (problem) throw damaged(file, problem);
  const { data, error } = baselineSchema.safeParse(value);
  if (!data)
    throw damaged(
      file,
      `is damaged: ${error.issues[0]?.path.join('.') || 'its content'} is missing or of the wrong kind`,
    );
  const keyOf = (name: string, id: string): string => `${name}\0${idWithinFile(id)}`;
  const known = new Set(data.findings.map((entry) => keyOf(entry.file, entry.id)));
  const fromBaseline = (name: string): string => relativePath(path.dirname(file), path.join(root, name));
  return (findings) => findings.filter((finding) => !known.has(keyOf(fromBaseline(finding.file), finding.id)));
}

/** Holds no line numbers and keeps a fixed order, so that the file changes only when the findings do. */
export function writeBaseline(root: string, findings: readonly Placed[]): string {
  const target = path.join(root, BASELINE_FILE);
  readJson(target);
  const entries = findings
    .map(({ file, detector, id, reason }) => ({ file, detector, id, reason }))
    .sort((a, b) => comparePaths(a.file, b.file) || comparePaths(a.id, b.id));
  try {
    writeAtomically(target, `${JSON.stringify({ version: VERSION, findings: entries }, undefined, 2)}\n`);
  } catch (error) {
    throw new InputError(`The baseline ${target} could not be written: ${messageOf(error)}`);
  }
  return target;
}
