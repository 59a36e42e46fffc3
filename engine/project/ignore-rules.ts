import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { ancestors, relativePath } from '../base/paths';
import { readText } from '../base/read-text';
import type { StampedCache } from '../base/stamp';
import { excludeFiles } from './git-config';
import type { Repository } from './repository';

/** The later one wins. */
export const IGNORE_FILES = ['.gitignore', '.ignore'];

interface RuleFile {
  rules: Ignore;
  /** Turns a path relative to the project into one relative to this file's folder. */
  rebase(file: string): string;
}

const newRules = (): Ignore => ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true });

function readRules(file: string, cache: StampedCache): Ignore {
  return cache.get(file, () => {
    const rules = newRules();
    for (const line of (readText(file).text ?? '').split('\n')) {
      try {
        // A pattern is compiled on first use. Git passes over one that is malformed, and so must we.
        newRules().add(line).test('probe');
        rules.add(line);
      } catch {
        continue;
      }
    }
    return rules;
  });
}

/** The ignore files that apply in one folder, nearest first. Paths are relative to the project; a folder's ends in `/`. */
export class IgnoreRules {
  private constructor(
    private readonly files: RuleFile[],
    private readonly cache: StampedCache,
  ) {}

  /** The rules that reach `root` from above. Those that ignore `root` itself are dropped: it was asked for by name. */
  static above(root: string, repository: Repository | undefined, cache: StampedCache): IgnoreRules {
    if (!repository) return new IgnoreRules([], cache);
    const folders = ancestors(root).filter((folder) => folder !== root && folder.length >= repository.root.length);
    const sources = [
      ...folders.flatMap((folder) =>
        IGNORE_FILES.toReversed().map((name) => ({ folder, file: path.join(folder, name) })),
      ),
      ...excludeFiles(repository.root, repository.gitFolder).map((file) => ({ folder: repository.root, file })),
    ];
    const files = sources.flatMap(({ folder, file }) => {
      const prefix = folder === root ? '' : `${relativePath(folder, root)}/`;
      const rules = readRules(file, cache);
      return prefix && rules.ignores(prefix) ? [] : [{ rules, rebase: (name: string) => prefix + name }];
    });
    return new IgnoreRules(files, cache);
  }

  /** With the rules of an ignore file that stands in `folder`, which is empty or ends in `/`. */
  with(file: string, folder: string): IgnoreRules {
    const added = { rules: readRules(file, this.cache), rebase: (name: string) => name.slice(folder.length) };
    return new IgnoreRules([added, ...this.files], this.cache);
  }

  /** For going into a folder in spite of a rule against it, which would otherwise hold for all that is inside. */
  admitting(folder: string): IgnoreRules {
    const files = this.files.map(({ rules, rebase }) => {
      if (!rules.ignores(rebase(folder))) return { rules, rebase };
      return {
        rules: newRules()
          .add(rules)
          .add(`!/${rebase(folder).replace(/[\\*?[\]]/g, '\\$&')}`),
        rebase,
      };
    });
    return new IgnoreRules(files, this.cache);
  }

  /** `kept` means that a `!` rule names it. */
  verdict(name: string): 'ignored' | 'kept' | undefined {
    for (const { rules, rebase } of this.files) {
      const { ignored, unignored } = rules.test(rebase(name));
      if (ignored || unignored) return ignored ? 'ignored' : 'kept';
    }
    return undefined;
  }
}
