import fs from 'node:fs';
import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Each list runs from the bottom up: a folder imports only from those before it. See docs/architecture.md. */
const FLOORS = {
  engine: ['base', 'project', 'git', 'syntax', 'store', 'semantics', 'toolkit', 'features', 'hosts'],
  'engine/semantics': ['libraries', 'modules', 'symbols', 'flow', 'effects', 'types'],
  'engine/features': [
    'ranking',
    'typecheck',
    'findings',
    'impact',
    'changes',
    'check',
    'logs',
    'predict',
    'review',
    'reproduce',
    'triage',
    'explain',
    'map',
  ],
};

const floorZones = Object.entries(FLOORS).flatMap(([parent, folders]) =>
  folders.map((folder, level) => ({
    target: `${parent}/${folder}`,
    from: parent,
    except: [
      folder,
      ...folders.slice(0, level).map((lower) => (parent === 'engine/features' ? `${lower}/index.ts` : lower)),
    ].map((allowed) => `./${allowed}`),
    message: 'A folder imports only from lower floors, and a feature uses another through its index.ts.',
  })),
);

const extensionZones = fs
  .readdirSync(new URL('extension', import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => ({
    target: `extension/${name}`,
    from: 'extension',
    except: [...new Set([`./${name}`, './shell'])],
    message: 'A feature imports only from shell, and shell from no feature.',
  }));

const zones = [
  ...floorZones,
  ...extensionZones,
  { target: 'engine', from: ['extension', 'webview', 'test'] },
  { target: 'extension', from: 'engine', except: ['./index.ts'], message: "Use the engine's public entry." },
  { target: 'extension', from: 'webview', except: ['./messages.ts'] },
  { target: 'extension', from: 'test' },
  { target: 'webview', from: 'engine', except: ['./features/map/model.ts'] },
  { target: 'webview', from: ['extension', 'test'] },
];

/** Ways to decide by how code is spelled: its raw text, a pattern of words, a list of names. */
const SPELLING = [
  'MemberExpression[property.name=/^(getText|getFullText|getSourceFile)$/]',
  'MemberExpression[property.name="text"]:matches([object.name=/^(source|tree)$/], [object.property.name="tree"])',
  ':matches(VariableDeclarator[init.name="source"], :function) > ObjectPattern > Property[key.name="text"]',
  'Literal[regex.pattern=/[A-Za-z]{2}/]',
  'NewExpression[callee.name="RegExp"] > :matches(Literal, TemplateLiteral):first-child',
  'ArrayExpression > Literal[value=/^[A-Za-z_$]+$/] ~ Literal[value=/^[A-Za-z_$]+$/] ~ Literal[value=/^[A-Za-z_$]+$/]',
  'CallExpression[callee.property.name="split"][callee.object.type=/Literal$/]',
  'ImportSpecifier[imported.name="callsNamed"]',
];

const ASK = 'A detector asks what code is, not how it is spelled. Put what a library does in semantics/libraries.';

export default tseslint.config(
  { ignores: ['dist', '.cache', '.vscode-test', 'test/sample', 'test/**/fixtures', 'test/**/data'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['{engine,extension,webview}/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.js'] })],
    },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones }],
    },
  },
  {
    files: ['{extension,webview}/**/*.ts'],
    rules: { 'import-x/no-cycle': ['error', { ignoreExternal: true, includeTypes: true }] },
  },
  {
    files: ['engine/features/findings/detectors/*.ts'],
    rules: { 'no-restricted-syntax': ['error', ...SPELLING.map((selector) => ({ selector, message: ASK }))] },
  },
  { files: ['{engine,webview}/**'], rules: { 'no-restricted-imports': ['error', 'vscode'] } },
  { files: ['extension/**'], rules: { 'no-restricted-imports': ['error', 'typescript'] } },
);
