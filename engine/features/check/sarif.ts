import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { VERSION } from '../../base/build';
import { relativePath } from '../../base/paths';
import { findRepository } from '../../project/repository';
import type { ReplyOf } from '../../toolkit/tool';
import { DETECTORS } from '../findings';
import type { checkProject } from './check-project';

const ROOT = '%SRCROOT%';

/** In a SARIF message, braces mark a placeholder and square brackets a link. */
const message = (text: string): { text: string } => ({ text: text.replace(/[{}]/g, '$&$&').replace(/[[\]]/g, '\\$&') });

const RULES = DETECTORS.map(({ name, summary, pattern }) => ({
  id: name,
  shortDescription: message(summary),
  help: message(`${summary} To silence one finding, put "// faultline-ignore ${name}: reason" on the line above it.`),
  defaultConfiguration: { level: 'error' },
  properties: { tags: ['reliability', pattern] },
}));

/** A `check` reply as SARIF 2.1.0. Paths start at the repository's top, where code-scanning services look for them. */
export function toSarif({
  directory,
  findings,
  base,
  notChecked,
  warnings = [],
}: ReplyOf<typeof checkProject>): object {
  const folder = fs.realpathSync(directory);
  const root = findRepository(folder)?.root ?? folder;
  const location = (file: string, region?: object): object => {
    const uri = relativePath(root, path.join(folder, file)).split('/').map(encodeURIComponent).join('/') || '.';
    return { physicalLocation: { artifactLocation: { uri, uriBaseId: ROOT }, region } };
  };
  const seen = new Map<string, number>();
  const results = findings.map((finding) => {
    const { file, line, column, endColumn, detector, fingerprint } = finding;
    const occurrence = (seen.get(file + fingerprint) ?? 0) + 1;
    seen.set(file + fingerprint, occurrence);
    return {
      ruleId: detector,
      ruleIndex: RULES.findIndex(({ id }) => id === detector),
      level: 'error',
      message: message(finding.reason),
      locations: [location(file, { startLine: line, startColumn: column, endColumn })],
      relatedLocations: finding.evidence.map((place, i) => ({
        id: i + 1,
        ...location(place.file, { startLine: place.line }),
        message: message(place.note),
      })),
      partialFingerprints: { 'faultline/v1': `${fingerprint}:${occurrence}` },
      baselineState: base === undefined ? undefined : 'new',
      properties: { pattern: finding.pattern, score: finding.score },
    };
  });
  const toolExecutionNotifications = [
    ...notChecked.map(({ file, reason }) => ({
      level: 'warning',
      message: message(reason),
      locations: [location(file)],
    })),
    ...warnings.map((warning) => ({ level: 'warning', message: message(warning) })),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Faultline', version: VERSION, rules: RULES } },
        originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(path.join(root, path.sep)).href } },
        columnKind: 'utf16CodeUnits',
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results,
      },
    ],
  };
}
