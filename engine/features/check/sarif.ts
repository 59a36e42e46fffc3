import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { VERSION } from '../../base/build';
import { relativePath } from '../../base/paths';
import { readText } from '../../base/read-text';
import { findRepository } from '../../project/repository';
import { plain } from '../../toolkit/terminal';
import { BROKEN_USE, DETECTORS, type ListedFinding, type Tier } from '../findings';
import { lineHasher } from './line-hashes';

export interface SarifRun {
  /** Absolute. The findings' paths are relative to it. */
  directory: string;
  findings: readonly (ListedFinding & { fingerprint?: string })[];
  /** With a base, every finding is marked as new. */
  base?: string;
  notChecked?: readonly { file: string; reason: string }[];
  warnings?: readonly string[];
  /** Why the run does not count. */
  error?: string;
}

const ROOT = '%SRCROOT%';
const LEVELS: Record<Tier, string> = { failure: 'error', contradiction: 'warning', lead: 'note' };

/** In a SARIF message, braces mark a placeholder and square brackets a link. */
const escaped = (text: string): string =>
  plain(text)
    .replace(/[{}]/g, '$&$&')
    .replace(/\\*[[\]]|\\+$/g, (run) => run.replace(/./g, '\\$&'));

const message = (text: string): { text: string } => ({ text: escaped(text) });

function rule(
  id: string,
  summary: string,
  help: string,
  tier: Tier,
  pattern: string,
): { id: string } & Record<string, unknown> {
  return {
    id,
    shortDescription: message(summary),
    fullDescription: message(summary),
    help: message(`${summary} ${help}`),
    defaultConfiguration: { level: LEVELS[tier] },
    properties: { tags: ['reliability', pattern] },
  };
}

const DETECTOR_RULES = [...DETECTORS, BROKEN_USE].map(({ name, summary, tier, pattern }) => {
  const help = `To silence one finding, put "// faultline-ignore ${name}: reason" on the line above it.`;
  return rule(name, summary, help, tier === 'firm' ? 'failure' : tier, pattern);
});

const ruleIdOf = ({ detector, pattern }: ListedFinding): string => detector ?? `model/${pattern}`;

function rulesFor(findings: readonly ListedFinding[]): ReturnType<typeof rule>[] {
  const known = new Set(DETECTOR_RULES.map(({ id }) => id));
  const others = new Map(findings.map((finding) => [ruleIdOf(finding), finding.pattern]));
  const describe = ([id, pattern]: [string, string]): ReturnType<typeof rule> =>
    rule(
      id,
      `Found in a review: ${pattern.replaceAll('_', ' ')}.`,
      'Read the reason against the code.',
      'failure',
      pattern,
    );
  return [...DETECTOR_RULES, ...[...others].filter(([id]) => !known.has(id)).map(describe)];
}

/** Findings as SARIF 2.1.0. Paths start at the repository's top, where code-scanning services look for them. */
export function toSarif({ directory, findings, base, notChecked = [], warnings = [], error }: SarifRun): object {
  const folder = fs.realpathSync(directory);
  const root = findRepository(folder)?.root ?? folder;
  const location = (file: string, region?: object): object => {
    const uri = relativePath(root, path.join(folder, file)).split('/').map(encodeURIComponent).join('/') || '.';
    return { physicalLocation: { artifactLocation: { uri, uriBaseId: ROOT }, region } };
  };
  const rules = rulesFor(findings);
  const hashers = new Map<string, ReturnType<typeof lineHasher> | undefined>();
  const seen = new Map<string, number>();
  const results = findings.map((finding) => {
    const { id, file, line, column, endColumn, evidence = [], alsoAt = [], fingerprint = id } = finding;
    const occurrence = (seen.get(file + fingerprint) ?? 0) + 1;
    seen.set(file + fingerprint, occurrence);
    if (!hashers.has(file)) {
      const { text } = readText(path.join(folder, file));
      hashers.set(file, text === undefined ? undefined : lineHasher(text));
    }
    const related = [...evidence, ...alsoAt.map((place) => ({ ...place, note: 'the same cause' }))];
    // GitHub shows a related location only where the message links to it.
    const links = related.map(
      (place, i) => ` [${escaped(`${place.file}:${place.line}`)}](${i + 1}): ${escaped(place.note)}`,
    );
    return {
      ruleId: ruleIdOf(finding),
      ruleIndex: rules.findIndex((known) => known.id === ruleIdOf(finding)),
      level: LEVELS[finding.tier],
      message: { text: [escaped(finding.reason), ...links].join('') },
      locations: [location(file, { startLine: line, startColumn: column, endLine: line, endColumn })],
      relatedLocations: related.map((place, i) => ({
        id: i + 1,
        ...location(place.file, { startLine: place.line, endLine: place.line }),
        message: message(place.note),
      })),
      partialFingerprints: {
        primaryLocationLineHash: hashers.get(file)?.(line),
        'faultline/v1': `${fingerprint}:${occurrence}`,
      },
      baselineState: base === undefined ? undefined : 'new',
      properties: {
        id,
        tier: finding.tier,
        pattern: finding.pattern,
        score: finding.score,
        cause: finding.cause && plain(finding.cause),
      },
    };
  });
  const toolExecutionNotifications = [
    ...notChecked.map(({ file, reason }) => ({
      level: 'warning',
      message: message(reason),
      locations: [location(file)],
    })),
    ...warnings.map((warning) => ({ level: 'warning', message: message(warning) })),
    ...(error === undefined ? [] : [{ level: 'error', message: message(error) }]),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Faultline', version: VERSION, rules } },
        originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(path.join(root, path.sep)).href } },
        columnKind: 'utf16CodeUnits',
        invocations: [{ executionSuccessful: error === undefined, toolExecutionNotifications }],
        results,
      },
    ],
  };
}
