import { expect, test } from 'vitest';
import { openProject } from '../../support/tools';

test.each([{}, { module: 'commonjs', target: 'es2020' }])(
  'TypeScript 5 keeps its CommonJS forms with %j',
  async (options) => {
    const { call } = openProject({
      'package.json': '{ "devDependencies": { "typescript": "^5.4.0" } }',
      'tsconfig.json': JSON.stringify({ compilerOptions: { ...options, lib: ['es5'] } }),
      'make.ts': 'function make() { return 1; }\nnamespace make { export const a = 1; }\nexport = make;\n',
      'use.ts':
        "import one = require('./make');\nimport * as two from './make';\nconst text: string = one() + two();\n",
    });
    expect(await call('check_types', { files: ['make.ts', 'use.ts'] })).toMatchObject({
      diagnostics: [{ file: 'use.ts', line: 3, code: 2322 }],
    });
  },
);
