import { afterAll, expect, test } from 'vitest';
import catalog from '../../../engine/features/findings/catalog.json';
import { findingsOf } from '../../../engine/features/findings/settle/findings';
import { Workspace } from '../../../engine/store/workspace';
import { makeProject } from '../../support/project';
import { rewritten } from './rewrites';

/** Each title has the text of `main.js`, or a project's files by name. A comment of `!` marks each line to report. */
type Examples = Record<string, string | Record<string, string>>;

interface Cases {
  /** Bugs that must be firm findings. */
  firm?: Examples;
  /** Code that disagrees with itself, and must be reported as that and no more. */
  contradictions?: Examples;
  /** Bugs that must be reported, if only as leads. */
  leads?: Examples;
  /** Look-alikes that this detector must not report, and no other may call firm. */
  harmless?: Examples;
  /** Look-alikes that this detector reports as leads, and that no detector may call firm. */
  unproven?: Examples;
}

const MARK = /\/\/ !$|\/\* ! \*\//;

const workspace = new Workspace({ roots: [] });
afterAll(() => workspace.dispose());

/** Every finding in a project of these files, by the way that `faultline check` and the editor get theirs. */
async function findingsIn(files: Record<string, string>) {
  workspace.setRoots([makeProject(files)]);
  const snapshot = workspace.snapshot();
  // A look-alike that was skipped, or did not parse, would be quiet for the wrong reason.
  expect([...snapshot.files.keys()].sort()).toEqual(
    Object.keys(files)
      .filter((file) => file !== 'package.json' && !file.endsWith('.html'))
      .sort(),
  );
  const results = [...(await findingsOf(snapshot, [...snapshot.files.values()]))];
  expect(results.flatMap(([, { problems }]) => problems)).toEqual([]);
  return results.flatMap(([file, { findings }]) => findings.map((it) => ({ ...it, place: `${file}:${it.line}` })));
}

const markedIn = (files: Record<string, string>) =>
  Object.entries(files)
    .flatMap(([file, text]) => text.split('\n').flatMap((line, i) => (MARK.test(line) ? [`${file}:${i + 1}`] : [])))
    .sort();

const placesOf = (findings: { place: string }[]) => [...new Set(findings.map(({ place }) => place))].sort();

const firmIn = (findings: { actionable: boolean; detector: string; place: string }[]) =>
  findings
    .flatMap(({ actionable, detector, place }) => (actionable ? `${place.split(':')[0]} ${detector}` : []))
    .sort();

/** The whole test of one detector. */
export function testCases(detector: string, cases: Cases) {
  test('the cases have look-alikes, and bugs of the tier that the detector declares', () => {
    const tier = catalog.find(({ name }) => name === detector)?.tier;
    expect(tier, 'npm run docs adds a detector to the catalog').toBeDefined();
    const has = (examples = {}) => Object.keys(examples).length > 0;
    expect(has(cases.harmless)).toBe(true);
    expect(has(cases.firm) ? 'firm' : has(cases.leads) && 'lead').toBe(tier);
  });
  testExamples(detector, cases);
}

/** Each example is also checked with other names, comments, layout and order of branches, which change no firm finding. */
export function testExamples(detector: string, cases: Cases) {
  for (const [kind, examples] of Object.entries(cases)) {
    test.each(Object.entries<Examples[string]>(examples))(`${kind}: %s`, async (_, example) => {
      const files = typeof example === 'string' ? { 'main.js': example } : example;
      const marked = markedIn(files);
      expect(marked.length > 0, 'bugs are marked, and look-alikes are not').toBe(
        kind !== 'harmless' && kind !== 'unproven',
      );

      const findings = await findingsIn(files);
      const own = findings.filter((finding) => finding.detector === detector);
      expect(findings.filter(({ actionable, place }) => actionable && !marked.includes(place))).toEqual([]);
      if (kind === 'firm') expect(placesOf(own.filter(({ actionable }) => actionable))).toEqual(marked);
      else if (kind === 'contradictions')
        expect(own.map(({ place, tier }) => [place, tier])).toEqual(marked.map((place) => [place, 'contradiction']));
      else if (kind === 'unproven') expect(own, 'a look-alike that gives no lead is harmless').not.toEqual([]);
      else expect(placesOf(own)).toEqual(marked);

      for (const [rewrite, changed] of rewritten(files)) {
        if (Object.keys(files).every((file) => files[file] === changed[file])) continue;
        expect(firmIn(await findingsIn(changed)), `firm findings after ${rewrite}`).toEqual(firmIn(findings));
      }

      for (const { reason, evidence } of own) {
        expect(reason).toMatch(/^\S.{15,}\.$/);
        for (const { file, line } of evidence) expect(files[file].split('\n')[line - 1]).toBeDefined();
      }
    });
  }
}
