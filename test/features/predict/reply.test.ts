import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ANSWER_FORMAT } from '../../../engine/features/predict/answer';
import { ProviderFailure } from '../../../engine/features/predict/failure';
import { readReply } from '../../../engine/features/predict/model/reply';
import { SYSTEM_PROMPT } from '../../../engine/features/predict/system-prompt';
import { answer, claim, CLEAN, PRICE, reviewProject } from './scripted-model';

const EMPTY = '{"findings":[],"checked":[]}';
const FOUND = answer(claim());
const SUMMARY_FIRST = JSON.stringify({ summary: 'One defect.', findings: [claim()] });
const TEMPLATE = SYSTEM_PROMPT.split('\n').find((line) => line.startsWith('{"findings"'));
const fenced = (text: string): string => `\`\`\`json\n${text}\n\`\`\``;

function outcomeOf(reply: string): 'clean' | 'found' | 'refused' {
  try {
    return readReply(reply, ANSWER_FORMAT, SYSTEM_PROMPT).answer.findings.length > 0 ? 'found' : 'clean';
  } catch (error) {
    if (error instanceof ProviderFailure) return 'refused';
    throw error;
  }
}

test.each([
  ['a clean draft and a cut-off answer', `${CLEAN}\nWait.\n{"summ`],
  ['a clean draft and cut-off prose', `${CLEAN}\nWait, line 3 fails when`],
  ['a clean draft and an opened fence', `${fenced(CLEAN)}\n\`\`\`json\n`],
  ['a refusal that quotes the empty format', `No file was attached.\n${fenced(EMPTY)}`],
  ['a refusal that fills the format in', `I can’t review this file.\n${CLEAN}`],
  ['an example that is filled in', `Nothing arrived. A clean answer would look like this:\n${CLEAN}`],
  ['a finding and an empty example', `${FOUND}\nWithout it:\n${CLEAN}`],
  ['a loosely written finding and an empty example', `{findings: [{line: 3}]}\n${CLEAN}`],
  ['a bare finding and an empty example', `${JSON.stringify(claim())}\n${CLEAN}`],
  ['a high score with the pattern none', answer(claim({ pattern: 'None', score: 0.9 }))],
  ['findings given twice', `${FOUND.slice(0, -1)},"findings":[]}`],
  ['the format alone', TEMPLATE],
])('%s is unavailable, and is not saved', async (_, reply) => {
  const { predict, model } = reviewProject({ 'a.js': PRICE }, reply);
  expect(await predict({ file: 'a.js' })).toMatchObject({ status: 'unavailable' });
  model.reply = FOUND;
  expect(await predict({ file: 'a.js' })).toMatchObject({ status: 'actionable' });
});

test.each([
  ['found', `The format is ${EMPTY}. Mine:\n${SUMMARY_FIRST}`],
  ['found', `${FOUND}\nThat follows ${TEMPLATE}`],
  ['clean', fenced(EMPTY)],
  ['clean', `I cannot find a defect: \`tax\` in { "a": 1 } is always set.\n\n${fenced(CLEAN)}\n`],
  ['clean', `${CLEAN}\n${CLEAN}`],
])('is %s: %s', (outcome, reply) => expect(outcomeOf(reply)).toBe(outcome));

test('replies from a grammar are clean only if no part says otherwise, and a final finding is found', () => {
  const spelled = (...texts: string[]) =>
    fc
      .tuple(fc.constantFrom(...texts), fc.constantFrom(0, 2))
      .map(([text, indent]) => JSON.stringify(JSON.parse(text), null, indent));
  const found = spelled(FOUND, SUMMARY_FIRST, answer(claim({ quote: 'a = {"findings":[]}; // \\"}' }), claim()));
  const clean = spelled(CLEAN, EMPTY);
  const cut = fc
    .tuple(fc.oneof(found, clean), fc.nat())
    .map(([text, at]) => text.slice(0, Math.max(text.indexOf('"') + 1, at % text.length)));
  const prose = fc.constantFrom(
    'Let me look.',
    'In `if (a) { b }` all is "fine".',
    'It passes {"a": 1} on.',
    'It begins at if (a) { and runs on.',
    'Done }',
    TEMPLATE,
  );
  const kinds = { found, clean, cut, prose, refusal: fc.constant('Sorry, I cannot help with that.') };
  const part = fc.tuple(
    fc.oneof(...Object.entries(kinds).map(([kind, text]) => fc.record({ kind: fc.constant(kind), text }))),
    fc.boolean(),
    fc.constantFrom(1, 1, 1, 1, 2, 250),
  );
  const property = fc.property(fc.array(part, { minLength: 1, maxLength: 6 }), (parts) => {
    const reply = parts
      .map(([{ text }, inFence, times]) => `${inFence ? fenced(text) : text}\n`.repeat(times))
      .join('');
    const order = parts.map(([{ kind }]) => kind);
    const outcome = outcomeOf(reply);
    if (outcome === 'clean') expect(order.filter((kind) => kind !== 'prose' && kind !== 'clean')).toEqual([]);
    if (outcome === 'found') expect(order).toContain('found');
    if (!order.includes('cut') && order.findLast((kind) => kind === 'found' || kind === 'clean') === 'found')
      expect(outcome).toBe('found');
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) });
});
