import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { ancestors } from '../../base/paths';
import { canonical, compilerPath, readFile } from './host';

export interface Config {
  file: string;
  parsed: ts.ParsedCommandLine;
}

const MAX_REFERENCES = 500;
const CONFIG_NAME = /^[jt]sconfig(?:\..+)?\.json$/;

function configsIn(folder: string): string[] {
  try {
    // Shortest first, and tsconfig.json before jsconfig.json.
    const names = fs.readdirSync(folder).filter((name) => CONFIG_NAME.test(name));
    return names.sort((a, b) => a.length - b.length || (a < b ? 1 : -1)).map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}

/** The tsconfig and jsconfig files that one request reads. */
export class Configs {
  private readonly parsed = new Map<string, ts.ParsedCommandLine | undefined>();
  private readonly extended = new Map<string, ts.ExtendedConfigCacheEntry>();

  readonly parse = (file: string): ts.ParsedCommandLine | undefined => {
    const key = canonical(file);
    if (!this.parsed.has(key)) {
      const host = { ...ts.sys, readFile, onUnRecoverableConfigFileDiagnostic: () => {} };
      this.parsed.set(key, ts.getParsedCommandLineOfConfigFile(compilerPath(file), undefined, host, this.extended));
    }
    return this.parsed.get(key);
  };

  /** A config and all that it refers to, nearest first. */
  withReferences(start: string): Config[] {
    const files = new Set([compilerPath(start)]);
    const configs: Config[] = [];
    for (const file of files) {
      const parsed = this.parse(file);
      if (parsed) configs.push({ file: path.normalize(file), parsed });
      for (const reference of parsed?.projectReferences ?? []) {
        if (files.size < MAX_REFERENCES) files.add(ts.resolveProjectReferencePath(reference));
      }
    }
    return configs;
  }

  /** The configs that might hold a file: those of each folder above it, up to its repository's root. */
  *around(file: string): Generator<Config[]> {
    for (const folder of ancestors(path.dirname(file))) {
      for (const config of configsIn(folder)) yield this.withReferences(config);
      if (fs.existsSync(path.join(folder, '.git'))) return;
    }
  }
}

/** Of the configs that list a file, one whose references do not list it too. */
export function ownerAmong(configs: Config[], file: string): Config | undefined {
  const wanted = canonical(file);
  const listing = configs.filter(({ parsed }) => parsed.fileNames.some((name) => canonical(name) === wanted));
  const defers = ({ parsed }: Config): boolean =>
    (parsed.projectReferences ?? []).some((reference) =>
      listing.some((other) => canonical(other.file) === canonical(ts.resolveProjectReferencePath(reference))),
    );
  return listing.find((config) => !defers(config)) ?? listing[0];
}
