import { describe, expect, test } from 'vitest';
import { combinedScore } from '../../../engine/features/predict/verdict';
import { writeFiles } from '../../support/project';
import { tangled as tangledFunction } from '../../support/sources';
import { setEnv } from './fake-cli';
import { answer, claim, CLEAN, MISSPELLED, PRICE, reviewProject } from './scripted-model';

const verdictOn = (reply, input = {}, source = PRICE) =>
  reviewProject({ 'a.js': source }, reply).predict({ file: 'a.js', ...input });

describe('status', () => {
  test.each([
    [1, 'actionable', 1],
    [0.7, 'actionable', 0.7],
    [0.699, 'uncertain', 0.69],
    [0.3, 'uncertain', 0.3],
  ])('a score of %s is %s, and keeps its line and reason', async (score, status, shown) => {
    expect(await verdictOn(answer(claim({ score })))).toMatchObject({
      file: 'a.js',
      status,
      actionable: status === 'actionable',
      pattern: 'null_reference',
      score: shown,
      line: 3,
      reason: 'tax can be missing.',
      checked: ['null_reference', 'logic_error'],
      viaProvider: 'editor',
      localFindings: [],
      review: expect.stringContaining('does not show that a feature meets its requirements'),
    });
  });

  test.each([CLEAN, answer(claim({ pattern: 'none', score: 0 }))])('%s is none', async (reply) => {
    expect(await verdictOn(reply)).toMatchObject({ status: 'none', pattern: 'none', score: 0, actionable: false });
  });

  test('checked is empty when the model reports no category that it was given', async () => {
    expect((await verdictOn('{"findings":[]}')).checked).toEqual([]);
    expect((await verdictOn('{"findings":[],"checked":["vibes"]}')).checked).toEqual([]);
  });

  test.each([
    ['nothing', ' \n', /empty reply\. Ask again/],
    ['prose', 'No problems found.', /malformed reply.*No problems found/],
    ['another object', '{"verdict":"ok"}', /malformed reply.*verdict":"ok/],
    ['a reply that is cut off', answer(claim()).slice(0, -30), /malformed/],
    ['a clean draft and then a cut-off answer', `${CLEAN} Wait. ${answer(claim()).slice(0, -30)}`, /malformed/],
    ['a score out of range', answer(claim({ score: 85 })), /malformed.*findings\.0\.score/],
    ['one broken finding beside a good one', answer(claim(), { line: 2 }), /malformed/],
  ])('%s is unavailable, with the local findings still given', async (_, reply, error) => {
    expect(await verdictOn(reply, {}, MISSPELLED)).toMatchObject({
      status: 'unavailable',
      actionable: false,
      pattern: 'unknown',
      error: expect.stringMatching(error),
      localFindings: [{ pattern: 'undefined_name', line: 2 }],
    });
  });

  test('a model that never answers, and ignores being cancelled, times out', async () => {
    setEnv({ FAULTLINE_PROVIDER_TIMEOUT: '0.05' });
    expect((await verdictOn(() => new Promise(() => {}))).error).toMatch(/timed out.*FAULTLINE_PROVIDER_TIMEOUT/);
    setEnv({ FAULTLINE_PROVIDER_TIMEOUT: 'soon' });
    await expect(verdictOn(CLEAN)).rejects.toThrow(/FAULTLINE_PROVIDER_TIMEOUT is "soon"\. Set it to a number/);
  });

  test('an empty file costs no call', async () => {
    const { predict, model } = reviewProject({ 'a.js': '\n' });
    expect(await predict({ file: 'a.js' })).toMatchObject({ status: 'none', reason: 'The file is empty.' });
    expect(model.requests).toEqual([]);
  });
});

describe('the answer', () => {
  test.each([
    ['a fence', `\`\`\`json\n${answer(claim())}\n\`\`\``],
    ['prose with braces', `In { this } code "x" fails.\n${answer(claim({ reason: 'A "}" is {.' }))}\nDone }`],
    ['a later thought', `${CLEAN}\nOn reflection:\n${answer(claim())}`],
    ['numbers as text', answer(claim({ line: '3', score: '0.8' }))],
  ])('is found in %s', async (_, reply) => {
    expect(await verdictOn(reply)).toMatchObject({ status: 'actionable', line: 3, score: 0.8 });
  });

  test('has its strongest finding on top, the others in findings, and no repeats', async () => {
    const weak = claim({ pattern: 'SQL injection', line: 2, quote: 'const tax = item.tax;', score: 0.4 });
    const { line, findings } = await verdictOn(answer(weak, claim(), claim({ score: 0.75 })), { multi: true });
    expect(line).toBe(3);
    expect(findings).toEqual([
      {
        id: expect.any(String),
        tier: 'lead',
        pattern: 'unknown',
        score: 0.4,
        line: 2,
        reason: weak.reason,
        actionable: false,
      },
    ]);
  });

  test('has our escapes undone in its reason', async () => {
    expect((await verdictOn(answer(claim({ reason: '\\u0024el is null.' })))).reason).toBe('$el is null.');
  });
});

describe('the quote check', () => {
  const twice = `// return a.b;\nexport function f(a) {\n  return a.b;\n}\nexport function g(a, $el) {\n  $el.hide();\n  return a.b;\n}\n`;

  test.each([
    ['on its line', 7, 'return a.b;', 7],
    ['on another line, the nearest', 8, 'return a.b;', 7],
    ['in code and in a nearer comment', 0, 'return a.b;', 3],
    ['past the end', 900, '$el.hide();', 6],
    ['with no line at all', null, '$el.hide();', 6],
    ['with other spacing and its number', 1, '6|   $el . hide( );', 6],
    ['with an escape', 1, '\\u0024el.hide();', 6],
    ['as part of a line', 2, 'el.hide()', 6],
    ['over two lines', 7, '$el.hide();\n  return a.b;', 7],
  ])('places a quote %s', async (_, line, quote, placed) => {
    expect(await verdictOn(answer(claim({ line, quote })), {}, twice)).toMatchObject({ line: placed, score: 0.8 });
  });

  test.each([
    ['invented', 3, 'return a.b.c.d;', 3],
    ['missing', 3, undefined, 3],
    ['a scrap', 3, 'a', 3],
    ['a brace from elsewhere', 3, '}', 3],
    ['invented, for a line that does not exist', 900, 'nothing.like(this)', null],
  ])('keeps a finding below the gate when its quote is %s', async (_, line, quote, placed) => {
    expect(await verdictOn(answer(claim({ line, quote, score: 0.95 })), {}, twice)).toMatchObject({
      status: 'uncertain',
      score: 0.69,
      line: placed,
      reason: expect.stringContaining('the quoted line is nowhere in the code that was sent'),
    });
  });

  test('lets a verified finding outrank a more confident invented one', async () => {
    const reply = answer(claim({ line: 1, quote: 'invented();', score: 1 }), claim({ score: 0.72 }));
    expect(await verdictOn(reply)).toMatchObject({ score: 0.72, line: 3, findings: [{ score: 0.69 }] });
  });
});

describe('without a model', () => {
  const project = () => reviewProject({ 'bad.js': MISSPELLED, 'calm.js': PRICE, 'broken.js': 'let a = (;\n' });
  const files = ['bad.js', 'calm.js', 'broken.js'];

  test('local gives the best firm finding, none, or for unreadable code unavailable', async () => {
    const { predict, model } = project();
    expect((await predict({ files, provider: 'local' })).results).toMatchObject([
      { status: 'actionable', pattern: 'undefined_name', line: 2, viaProvider: 'local', localFindings: [{ line: 2 }] },
      { status: 'none', viaProvider: 'local', checked: [] },
      { status: 'unavailable', error: expect.stringMatching(/Syntax error on line 1/), parseError: expect.any(String) },
    ]);
    expect(model.requests).toEqual([]);
  });

  test('with no provider named and none installed, only a firm finding stands', async () => {
    const missing = expect.stringMatching(/No model CLI is installed.*Install claude/);
    expect((await project().predict({ files, provider: undefined })).results).toMatchObject([
      { status: 'actionable', viaProvider: 'local', warnings: [missing] },
      { status: 'unavailable', error: missing },
      { status: 'unavailable', error: missing },
    ]);
  });

  test('a named provider that is missing is unavailable, whatever the detectors found', async () => {
    expect(await project().predict({ file: 'bad.js', provider: 'codex' })).toMatchObject({
      status: 'unavailable',
      viaProvider: 'codex',
      error: expect.stringContaining('npm install -g @openai/codex'),
      localFindings: [{ line: 2 }],
    });
  });
});

describe('combinedScore', () => {
  const tangled = PRICE + Array.from({ length: 12 }, (_, i) => tangledFunction(`f${i}`)).join('');
  const trace = (root) => `TypeError: Cannot read properties of undefined\n    at price (${root}/a.js:3:25)\n`;

  test('puts the riskier of two like verdicts first, but never above a much likelier defect', async () => {
    const verdict = await verdictOn(answer(claim({ score: 0.69 })), {}, tangled);
    const calm = await verdictOn(answer(claim({ score: 0.69 })));
    const likelier = await verdictOn(answer(claim({ score: 0.85 })));
    expect(verdict.combinedScore).toBeGreaterThan(calm.combinedScore);
    expect(verdict.combinedScore).toBeLessThan(likelier.combinedScore);
    expect(verdict.status).toBe('uncertain');
    expect(verdict).not.toHaveProperty('metrics');
    expect(verdict).not.toHaveProperty('logRisk');
  });

  test("favours the file that a log's errors pass through, without opening the gate or sending the log", async () => {
    const { root, predict, model } = reviewProject({ 'a.js': PRICE, 'b.js': PRICE }, answer(claim({ score: 0.69 })));
    writeFiles(root, { 'app.log': `INFO started for customer-4711\n${trace(root)}` });
    const [named, other] = (await predict({ files: ['a.js', 'b.js'], logFile: 'app.log', verbose: true })).results;
    expect(named.logRisk).toBeGreaterThan(0.5);
    expect(other).toMatchObject({ logRisk: 0, logs: [] });
    expect(named.combinedScore).toBeGreaterThan(other.combinedScore);
    expect(named).toMatchObject({ status: 'uncertain', logs: [{ sourceLine: 3 }], metrics: { functions: 1 } });
    expect(JSON.stringify(model.requests)).not.toMatch(/customer-4711|Cannot read properties/);
  });

  test.each([
    [1, 0, undefined, 0.9],
    [0, 1, undefined, 0.1],
    [0, 0, 1, 0.15],
    [1, 1, 0, 0.85],
  ])('has the published weights: score %s, static risk %s and log risk %s give %s', (score, risk, log, expected) => {
    expect(combinedScore(score, risk, log)).toBe(expected);
  });

  test('gives an unreadable log no weight, and says why', async () => {
    const verdict = await verdictOn(answer(claim()), { logFile: 'missing.log' });
    expect(verdict).toMatchObject({
      combinedScore: 0.72,
      logError: expect.stringMatching(/missing\.log does not exist/),
    });
    expect(verdict).not.toHaveProperty('logRisk');
  });
});
