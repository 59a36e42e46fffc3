import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import esbuild from 'esbuild';
import ts from 'typescript';

const root = path.dirname(fileURLToPath(import.meta.url));
export const dist = path.join(root, 'dist');
const compiler = path.join(dist, 'typescript', 'typescript.js');

const NODE_ENTRIES = {
  cli: 'engine/hosts/cli/main.ts',
  extension: 'extension/main.ts',
  'engine-thread': 'engine/hosts/thread/main.ts',
  encodings: 'engine/base/encodings.ts',
  'text-width': 'engine/toolkit/text-width.ts',
  'parser-worker': 'engine/hosts/workers/parser.ts',
  'checker-worker': 'engine/hosts/workers/checker.ts',
  'sandbox-worker': 'engine/hosts/workers/sandbox.ts',
};

/**
 * Cached facts are valid for one build only, so the id covers every engine source and every dependency.
 * @returns {string}
 */
function buildId() {
  const hash = createHash('sha1').update(JSON.stringify(manifest().devDependencies));
  const engine = path.join(root, 'engine');
  for (const file of fs.readdirSync(engine, { recursive: true, encoding: 'utf8' }).sort()) {
    if (/\.(?:ts|json)$/.test(file)) hash.update(fs.readFileSync(path.join(engine, file)));
  }
  return hash.digest('hex').slice(0, 12);
}

/** @returns {{ version: string, devDependencies: object }} */
const manifest = () => JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

/**
 * The values behind `engine/base/build.ts`.
 * @param {string} bundleFolder an expression that gives the folder of the bundles
 * @returns {Record<string, string>}
 */
export const constants = (bundleFolder) => ({
  __BUNDLE_FOLDER__: bundleFolder,
  __BUILD_ID__: JSON.stringify(buildId()),
  __VERSION__: JSON.stringify(manifest().version),
});

/**
 * Every bundle shares one copy of the compiler. The tree walks are the hottest code we own, so two things are bound
 * ahead: syntax kinds become literals, because a switch over property reads is a linear search, and each `ts.name`
 * becomes a variable, because the compiler's exports are getters on a dictionary.
 * @param {string} compilerPath
 * @returns {esbuild.Plugin}
 */
const sharedCompiler = (compilerPath) => ({
  name: 'shared-compiler',
  setup(build) {
    const kinds = new Map(Object.entries(ts.SyntaxKind));
    const namespace = 'compiler';
    build.onResolve({ filter: /^typescript$/ }, (from) =>
      from.namespace === namespace ? { path: compilerPath, external: true } : { path: 'members', namespace },
    );
    build.onLoad({ filter: /./, namespace }, () => ({
      contents: [
        `const compiler = require('typescript'), member = (name) => compiler[name];`,
        `export default compiler;`,
        ...Object.keys(ts).map((name) => `export const ${name} = /* @__PURE__ */ member('${name}');`),
      ].join('\n'),
    }));
    build.onLoad({ filter: /[\\/](?:engine[\\/].*\.ts|ts-api-utils[\\/]lib[\\/]index\.js)$/ }, ({ path: file }) => ({
      loader: 'ts',
      contents: fs
        .readFileSync(file, 'utf8')
        .replace(/^import (ts\d*) from 'typescript'/m, `import * as $1 from 'typescript'`)
        // Only through a namespace can the bundler drop what is unused, such as every locale.
        .replace(/^import \{ z \} from 'zod'/m, `import * as z from 'zod'`)
        .replace(/\bts\d*\.SyntaxKind\.(\w+)/g, (all, name) => `${kinds.get(name) ?? all}`),
    }));
  },
});

/**
 * @param {string} bundleFolder see `constants`
 * @param {string} compilerPath what the bundle passes to `require` to load the compiler
 * @returns {esbuild.BuildOptions}
 */
export const nodeOptions = (bundleFolder = JSON.stringify(dist), compilerPath = compiler) => ({
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // The UMD build of jsonc-parser hides its requires from bundlers.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  external: ['vscode'],
  supported: { 'dynamic-import': false },
  define: constants(bundleFolder),
  plugins: [sharedCompiler(compilerPath)],
  logLevel: 'warning',
});

/** @returns {Promise<void>} */
async function shipCompiler() {
  const from = path.join(root, 'node_modules', 'typescript');
  const to = path.dirname(compiler);
  const stamp = path.join(to, 'version.txt');
  const shipped = `${ts.version}, minified, and without the doc comments of its libraries`;
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === shipped) return;
  await esbuild.build({
    entryPoints: [path.join(from, 'lib', 'typescript.js')],
    outfile: compiler,
    minify: true,
    platform: 'node',
  });
  for (const file of fs.readdirSync(path.join(from, 'lib')).filter((name) => /^lib\..*d\.ts$/.test(name))) {
    const text = fs.readFileSync(path.join(from, 'lib', file), 'utf8');
    fs.writeFileSync(path.join(to, file), text.replace(/^[ \t]*\/\*\*[^]*?\*\/\r?\n?/gm, ''));
  }
  for (const file of ['LICENSE.txt', 'ThirdPartyNoticeText.txt'])
    fs.copyFileSync(path.join(from, file), path.join(to, file));
  fs.writeFileSync(stamp, shipped);
}

/**
 * What runs inside the sandbox's engine: its binaries, our runtime, and one bundle for each library, so that a run
 * parses only those it uses. The libraries reach each other through the runtime, and so share one `Buffer` or React.
 * @returns {Promise<esbuild.Metafile>}
 */
async function shipSandbox() {
  const guest = 'engine/features/reproduce/guest';
  const outdir = path.join(dist, 'sandbox');
  /** @type {Record<string, string>} */
  const libraries = JSON.parse(fs.readFileSync(path.join(root, guest, 'libraries.json'), 'utf8'));
  const shared = new Set([...Object.keys(libraries), 'process', 'abort-controller']);
  /** @type {esbuild.Plugin} */
  const sharedLibraries = {
    name: 'shared-libraries',
    setup: (build) =>
      build.onResolve({ filter: /^[a-z]/ }, ({ path: specifier, kind }) => {
        const name = specifier.replace(/\/$/, '');
        return kind !== 'entry-point' && shared.has(name) ? { path: name, external: true } : undefined;
      }),
  };
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: { ...libraries, runtime: `${guest}/runtime.ts` },
    outdir,
    bundle: true,
    format: 'cjs',
    target: 'es2022',
    // React's production build words its errors as numbers.
    define: { 'process.env.NODE_ENV': '"development"' },
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 500,
    metafile: true,
    logLevel: 'error',
    plugins: [sharedLibraries],
  });
  for (const name of ['quickjs.wasm', 'encoding.so', 'structured-clone.so', 'crypto.so'])
    fs.copyFileSync(createRequire(import.meta.url).resolve(`quickjs-wasi/${name}`), path.join(outdir, name));
  return metafile;
}

/**
 * The licences of bundled packages ask for their text to travel with their code.
 * @param {esbuild.Metafile[]} bundles
 * @returns {void}
 */
function shipLicences(bundles) {
  const inputs = bundles
    .flatMap((bundle) => Object.keys(bundle.inputs))
    .filter((file) => !file.startsWith('(disabled)'));
  const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...packages].sort().map((folder) => {
    const read = (/** @type {string} */ name) => fs.readFileSync(path.resolve(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const files = fs.readdirSync(path.resolve(root, folder)).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map(read)].join('\n\n');
  });
  fs.writeFileSync(path.join(dist, 'LICENSES.txt'), notices.join(`\n${'-'.repeat(80)}\n\n`));
}

/** @returns {Promise<void>} */
export async function build() {
  const output = /** @type {const} */ ({
    outdir: dist,
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 500,
    metafile: true,
  });
  const [node, webview, sandbox] = await Promise.all([
    esbuild.build({ ...nodeOptions('__dirname', './typescript/typescript.js'), ...output, entryPoints: NODE_ENTRIES }),
    esbuild.build({
      ...output,
      absWorkingDir: root,
      bundle: true,
      target: 'es2022',
      entryPoints: { webview: 'webview/main.ts' },
    }),
    shipSandbox(),
    shipCompiler(),
  ]);
  shipLicences([node.metafile, webview.metafile, sandbox]);
}

if (process.argv[1] && fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) await build();
