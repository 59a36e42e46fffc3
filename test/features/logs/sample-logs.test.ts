import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../../support/project';
import { openFolder } from '../../support/tools';

const data = path.join(import.meta.dirname, 'data');
const { files } = JSON.parse(fs.readFileSync(path.join(data, 'expected.json'), 'utf8'));
const root = makeProject();
fs.cpSync(path.join(data, 'app'), root, { recursive: true });

const placeOf = (frame) => (frame ? `${frame.file}:${frame.line}` : null);

test.each(Object.entries<any>(files))('%s: every incident with its frames, and no decoy', async (name, expected) => {
  const { call } = openFolder(root);
  const reply = await call('analyze_logs', { logFile: path.join(data, name), verbose: true });
  expect(reply).toMatchObject({ lines: expected.lines, truncated: false });
  // Nothing but the incidents is flagged, so no decoy, routine warning or 404 is.
  const found = reply.anomalies.toSorted((a, b) => a.line - b.line);
  expect(
    found.map((row) => [row.occurrences, row.endLine, placeOf(row.frames[0]), placeOf(row.causeFrames?.[0])]),
  ).toEqual(
    expected.incidents.map(({ line, endLine, topFrame, causeFrame }) => [[line], endLine, topFrame, causeFrame]),
  );
  expect(found.flatMap((row) => row.frames).filter((frame) => frame.approximate)).toEqual([]);
});
