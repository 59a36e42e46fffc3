import { digest } from '../../base/storage';
import { bareCode as bare, type Finding } from '../findings';
import { pairUp } from './pairing';

/** A finding with the surroundings by which it is known again in another version of the project. */
export interface PlacedFinding {
  finding: Finding;
  /** The file's present path, also for a finding at the base. */
  file: string;
  /** The text of its line, and the name of the function around it. */
  code: string;
  owner: string;
}

/** The line with its names blanked, which is what renaming a variable leaves of it. */
const skeleton = (code: string): string => bare(code.replace(/[\p{ID_Continue}$]+/gu, '_'));

/** Ways to be the same finding, surest first: untouched, edited in place, moved, and with a name changed. */
const IDENTITIES: ((placed: PlacedFinding) => string[])[] = [
  ({ file, owner, code, finding }) => [file, owner, bare(code), finding.reason],
  ({ file, owner, finding }) => [file, owner, finding.reason],
  ({ file, code }) => [file, bare(code)],
  ({ code }) => [bare(code)],
  ({ owner, finding }) => [owner, finding.reason],
  ({ file, owner, code }) => [file, owner, skeleton(code)],
];

/** The findings that have no counterpart at the base. Each old one excuses one new one, so a pasted copy is new. */
export function introducedFindings(before: readonly PlacedFinding[], after: readonly PlacedFinding[]): PlacedFinding[] {
  const identities = IDENTITIES.map((identity) => (placed: PlacedFinding) => [
    placed.finding.detector,
    placed.finding.tier,
    ...identity(placed),
  ]);
  return pairUp(before, after, identities).added;
}

/** Stays the same while lines shift, so that a code-scanning service can follow a finding from run to run. */
export function fingerprintOf({ finding, owner, code }: PlacedFinding): string {
  return digest(finding.detector, owner, bare(code));
}
