import path from 'node:path';
import ts from 'typescript';
import { messageOf } from '../../base/errors';
import { dialectOf } from '../../project/dialect';
import { nearestFolderWith } from '../../project/repository';
import type { CheckRequest, FileCheck } from './checker';
import { Configs, ownerAmong, type Config } from './configs';
import { diagnose, programIssues } from './diagnostics';
import { factAbout } from './facts';
import { compilerPath, createHost, type SourceCache } from './host';
import { inferredOptions, ownMajor, projectOptions } from './options';

/** Files that are checked in one program. */
interface Batch {
  config?: Config;
  folder: string;
  files: string[];
}

/** Each costs a program. */
const MAX_CONFIGS_TRIED = 3;

const isScript = (file: string): boolean => dialectOf(file) === 'js';

/** True for `// @ts-check`, false for `// @ts-nocheck`. */
function directiveOf({ text }: ts.SourceFile): boolean | undefined {
  const comments = (ts.getLeadingCommentRanges(text, 0) ?? []).map(({ pos, end }) => text.slice(pos, end));
  const last = comments.map((comment) => /^\/\/\/?\s*@ts-(no)?check\b/.exec(comment)).findLast(Boolean);
  return last ? !last[1] : undefined;
}

const skipped = (file: string, reason: string): FileCheck => ({
  file,
  skipped: reason,
  diagnostics: [],
  total: 0,
  contextIssues: [],
  notes: [],
});

/** One request. Configs and imports are resolved afresh for each, so it sees the files as they are now. */
export class Check {
  private readonly configs = new Configs();
  private readonly reached = new Map<string, Set<string>>();
  private readonly strays = new Set<string>();

  constructor(
    private readonly request: CheckRequest,
    private readonly sources: SourceCache,
  ) {}

  *results(): Generator<FileCheck> {
    const batches = new Map<string, Batch>();
    for (const file of this.request.files) {
      const config = this.configOf(file);
      const folder = config
        ? path.dirname(config.file)
        : (nearestFolderWith('package.json', path.dirname(file)) ?? path.dirname(file));
      const batch = batches.get(config?.file ?? folder) ?? { config, folder, files: [] };
      batches.set(config?.file ?? folder, batch);
      batch.files.push(file);
    }
    for (const batch of batches.values()) {
      let program: ts.Program | undefined;
      for (const file of batch.files) {
        try {
          yield this.checkFile(file, (program ??= this.programOf(batch)), batch.config);
        } catch (error) {
          program = undefined;
          yield skipped(file, `made the compiler fail (${messageOf(error)})`);
        }
      }
    }
  }

  private configOf(file: string): Config | undefined {
    const { project } = this.request;
    const tried: Config[] = [];
    for (const family of project ? [this.configs.withReferences(project)] : this.configs.around(file)) {
      const owner = ownerAmong(family, file);
      if (owner) return owner;
      tried.push(...family);
    }
    // A config may list only an entry point, and hold the rest by its imports.
    const withFiles = tried.filter(({ parsed }) => parsed.fileNames.length > 0).slice(0, MAX_CONFIGS_TRIED);
    const importer = withFiles.find((config) => this.filesOf(config).has(compilerPath(file)));
    if (importer) return importer;
    if (tried.length > 0) this.strays.add(file);
    // A broken config may have lost its list of files, and must be reported all the same.
    const broken = tried[0] && ts.getConfigFileParsingDiagnostics(tried[0].parsed).some(({ code }) => code < 18002);
    return project || broken ? tried[0] : undefined;
  }

  private filesOf(config: Config): Set<string> {
    let files = this.reached.get(config.file);
    if (!files) {
      const program = this.programOf({ config, folder: path.dirname(config.file), files: [] });
      files = new Set(program.getSourceFiles().map(({ fileName }) => fileName));
      this.reached.set(config.file, files);
    }
    return files;
  }

  private programOf({ config, folder, files }: Batch): ts.Program {
    const options = config ? projectOptions(config.parsed.options, folder) : inferredOptions(files);
    if (files.some(isScript)) Object.assign(options, { allowJs: true, checkJs: true });
    // A few questions need the declaration files and what their own files import, and not the whole project.
    const isAsked = this.request.questions !== undefined && files.length > 0;
    const listed = (config?.parsed.fileNames ?? []).filter((file) => !isAsked || dialectOf(file) === 'dts');
    if (isAsked) options.strictNullChecks = true;
    return ts.createProgram({
      rootNames: [...new Set([...listed, ...files.map(compilerPath)])],
      options,
      projectReferences: config?.parsed.projectReferences,
      configFileParsingDiagnostics: config && ts.getConfigFileParsingDiagnostics(config.parsed),
      host: createHost(folder, options, this.sources, this.configs.parse),
    });
  }

  private checkFile(file: string, program: ts.Program, config?: Config): FileCheck {
    const source = program.getSourceFile(compilerPath(file));
    if (!source) return skipped(file, 'could not be read by the compiler');
    const questions = this.request.questions?.[file];
    if (questions)
      return { ...skipped(file, ''), skipped: undefined, facts: questions.map((it) => factAbout(program, source, it)) };
    const directive = directiveOf(source);
    if (directive === false) return skipped(file, 'has a @ts-nocheck comment');
    const checkJs = directive ?? config?.parsed.options.checkJs;
    if (isScript(file) && checkJs === false) return skipped(file, 'is JavaScript, and its config turns checkJs off');

    const untyped = isScript(file) && !checkJs;
    const { diagnostics, total, contextIssues } = diagnose(program, source, untyped);
    const major = ownMajor(path.dirname(file));
    const notes = [
      this.strays.has(file) &&
        (config
          ? 'is not included by its config, but was checked with its options'
          : 'is included by no config, so options were inferred'),
      untyped && total > 0 && 'is JavaScript without checkJs or @ts-check, so its errors may be code that works',
      total > 0 &&
        major !== undefined &&
        major !== parseInt(ts.version) &&
        `belongs to a project on TypeScript ${major}, whose errors may differ`,
    ].filter((note) => note !== false);
    contextIssues.unshift(...programIssues(program, config?.file));
    return { file, project: config?.file, diagnostics, total, contextIssues, notes };
  }
}
