import { isBuiltin } from 'node:module';
import path from 'node:path';
import { relativePath } from '../../../base/paths';
import { stampAt } from '../../../base/stamp';
import type { FunctionFacts } from '../../../syntax/metrics';
import { isForeign, type LoggedFrame } from '../events/stack';
import type { SourceFrame } from '../report';
import { isBuildFolder, partsOf, sharedEnd, stemOf } from './logged-path';
import { SourceMaps } from './source-maps';

export interface Outline {
  file: string;
  lines: number;
  functions: readonly FunctionFacts[];
}

/** What placing a frame needs to know of a project. Paths are relative to `root`. */
export interface SourceTree {
  root: string;
  files: readonly string[];
  packages: readonly { folder: string; name?: string }[];
  outlines(files: readonly string[]): Promise<Outline[]>;
  /** For a tree of an earlier version: where one of its frames stands today. */
  carry?(frame: SourceFrame, outline: Outline | undefined): Placement;
}

/** A frame of the project, or why it was not placed, or neither for a package's frame inside a bundle. */
export interface Placement {
  frame?: SourceFrame;
  problem?: string;
  deployedAt?: SourceFrame;
  /** With a problem: the frame in the built file itself, which is here. */
  built?: SourceFrame;
}

const NOT_FOUND: Placement = { problem: 'not in the project' };
const UNMAPPED: Placement = { problem: 'built, with no source map here' };
/** A path up to the last package in it. */
const INSTALLED =
  /(?<=\(|at (?:async )?(?![^\n]{0,300} \())[^\n()]{0,400}node_modules[\\/]+((?:@[\w.-]+[\\/]+)?[\w.-]+)[\\/]+/g;
/** Looking for a function in every file means parsing every file. */
const MAX_SEARCHED_FILES = 5000;
const MAX_RIVALS = 200;
/** A bundle holds packages too, and a function with one of these names could be anyone's. */
const COMMON_NAME =
  /^(?:.{1,3}|apply|call|callback|close|connect|create|dispatch|done|emit|end|exec|execute|fetch|handle|handler|init|invoke|list|listener|load|middleware|next|open|parse|process|query|read|render|request|resolve|route|router|send|start|step|update|validate|wrapper|write|fulfilled|rejected)$/;

/** A development server hands out each module transformed, under its source's name, and the engine counts those lines. */
const isTransformed = ({ path, column }: LoggedFrame): boolean =>
  path.startsWith('webpack-internal:') ||
  (column !== undefined && /^https?:[^?]*\.(?!(?:[cm]?js)\b)\w+(?:\?|$)/.test(path));

const ambiguous = (count: number): Placement => ({ problem: `${count} files fit` });
const nameKey = (file: string): string =>
  path.posix
    .basename(file)
    .replace(/\.\w+$/, '')
    .toLowerCase();

function best<T>(items: readonly T[], score: (item: T) => number): T[] {
  const top = items.reduce((most, item) => Math.max(most, score(item)), 1);
  return items.filter((item) => score(item) === top);
}

/**
 * `Gateway.charge` from `async Gateway.charge [as pay]` or a bundler's `_Gateway$1.charge`, and `Gateway.constructor`
 * from `new Gateway`.
 */
function calledName({ function: logged }: LoggedFrame): string | undefined {
  if (logged === undefined || /<anonymous>|^eval$/.test(logged)) return undefined;
  const name = logged
    .replace(/ \[as .*|^(?:get|set) /g, '')
    .replace(/^(?:(?:Object|Module|Function|module|exports)\.)+|\$\d+\b|(?<=^|^new )_(?=[A-Z])/g, '');
  return name.startsWith('new ') ? `${name.slice(4)}.constructor` : name;
}

/** V8 names a method for the object that it was called on, which may be a subclass, so its last part is enough. */
function functionsNamed(name: string | undefined, { functions }: Outline): FunctionFacts[] {
  const exact = functions.filter((candidate) => candidate.name === name);
  const last = (text: string): string => text.slice(text.lastIndexOf('.') + 1);
  return name === undefined || exact.length > 0
    ? exact
    : functions.filter((candidate) => last(candidate.name) === last(name));
}

const functionAround = (line: number, { functions }: Outline): string | undefined =>
  functions
    .filter(({ startLine, endLine }) => startLine <= line && line <= endLine)
    .sort((a, b) => b.startLine - a.startLine)[0]?.name;

/** Ties the frames of a log, written on any machine, to the files of a project. */
export class FrameLocator {
  readonly maps: SourceMaps;
  private readonly byName = new Map<string, string[]>();
  private readonly placed = new Map<string, Placement>();
  private readonly built = new Map<string, string[]>();

  constructor(private readonly tree: SourceTree) {
    this.maps = new SourceMaps(tree.root);
    for (const file of tree.files) {
      const namesakes = this.byName.get(nameKey(file));
      if (namesakes) namesakes.push(file);
      else this.byName.set(nameKey(file), [file]);
    }
  }

  async place(frame: LoggedFrame): Promise<Placement> {
    const key = JSON.stringify(frame);
    const placement = this.placed.get(key) ?? (await this.carried(await this.find(frame)));
    this.placed.set(key, placement);
    return placement;
  }

  /** A stack whose frames in the project's own packages, which were installed where it ran, are taken for the project's. */
  asOwn(trace: string): string {
    return trace.replace(INSTALLED, (whole, name: string) => {
      const own = this.tree.packages.find((other) => other.name === name.replace(/\\+/, '/'));
      return own ? path.posix.join('/', own.folder, '/') : whole;
    });
  }

  /** True if no other source file has this one's name. */
  isOnlyOneNamed(file: string): boolean {
    return this.namesakes([file]).filter((other) => path.extname(other) === path.extname(file)).length === 1;
  }

  private async carried(placement: Placement): Promise<Placement> {
    const { frame } = placement;
    if (!frame || !this.tree.carry) return placement;
    const carried = this.tree.carry(frame, (await this.tree.outlines([frame.file]))[0]);
    return frame.approximate ? { ...carried, deployedAt: undefined } : carried;
  }

  private namesakes(parts: readonly string[]): string[] {
    return this.byName.get(nameKey(parts.at(-1) ?? '')) ?? [];
  }

  private async find(frame: LoggedFrame): Promise<Placement> {
    if (this.tree.root === '') return NOT_FOUND;
    const parts = partsOf(frame.path);
    const sources = this.sourcesAt(frame.path, parts);
    if (!/\.[cm]?js$/.test(parts.at(-1) ?? '')) return this.inSource(frame, parts, sources);
    // A bundler's own URLs already name the source.
    const built = sources.length > 0 ? sources : /^webpack/.test(frame.path) ? [] : this.builtAt(parts);
    const original =
      built.length === 1 && built[0] ? this.maps.original(built[0], frame.line, frame.column) : undefined;
    if (original) {
      if (isForeign(original.source)) return {};
      const mapped = { ...frame, ...original, path: original.source };
      const own = this.namesakes([original.source]).includes(original.source);
      const origin = partsOf(original.source);
      const placed = await this.inSource(
        mapped,
        origin,
        own ? [original.source] : this.sourcesAt(original.source, origin),
        true,
      );
      // The map on disk may be of any build, so with an earlier version its lines are not certain.
      return this.tree.carry && placed.frame ? { frame: { ...placed.frame, approximate: true } } : placed;
    }
    const exact = await this.inSource(frame, parts, sources);
    if (exact !== NOT_FOUND) return exact;
    const named = await this.byFunction(frame, parts);
    if (named !== NOT_FOUND) return named;
    const [file = '', ...others] = built;
    const isHere = others.length === 0 && sources.length === 0 && file.includes('/') && this.has(file);
    if (isHere)
      return {
        ...UNMAPPED,
        built: {
          file,
          line: frame.line,
          column: frame.column,
          function: frame.function,
          approximate: true,
          built: true,
        },
      };
    return parts.slice(0, -1).some(isBuildFolder) ? UNMAPPED : NOT_FOUND;
  }

  private has(file: string): boolean {
    return stampAt(path.join(this.tree.root, file)) !== '';
  }

  /** The source files whose paths end most like the logged one. */
  private sourcesAt(logged: string, parts: string[]): string[] {
    const namesakes = this.namesakes(parts);
    const local = path.isAbsolute(logged) ? relativePath(this.tree.root, logged) : undefined;
    if (local !== undefined && namesakes.includes(local)) return [local];
    const windows = /\\|^(?:file:\/+)?[A-Za-z]:/.test(logged);
    const folder = parts.at(-2) ?? '';
    return best(namesakes, (file) => {
      const shared = sharedEnd(parts, file.split('/'), windows);
      // `dist/index.js` is not the `index.js` of another folder.
      return shared === 1 && (isBuildFolder(folder) || folder === 'src') ? 0 : shared;
    });
  }

  /** Built files are not indexed, so they are looked for on disk: from the root, then from each package. */
  private builtAt(parts: string[]): string[] {
    const key = parts.join('/');
    let found = this.built.get(key);
    if (found) return found;
    const exists = (file: string): boolean => this.has(file) || this.has(`${file}.map`);
    const tails = parts.map((_, i) => parts.slice(i).join('/')).slice(-12, parts.length > 1 ? -1 : undefined);
    found = tails.filter(exists).slice(0, 1);
    const from = parts.findLastIndex(isBuildFolder);
    if (found.length === 0 && from >= 0)
      found = this.tree.packages.map(({ folder }) => path.posix.join(folder, ...parts.slice(from))).filter(exists);
    if (found.length === 0) found = parts.slice(-1).filter(exists);
    this.built.set(key, found);
    return found;
  }

  private async inSource(frame: LoggedFrame, parts: string[], files: string[], mapped = false): Promise<Placement> {
    if (files.length > MAX_RIVALS) return ambiguous(files.length);
    const name = calledName(frame);
    const holds = (outline: Outline): boolean =>
      functionsNamed(name, outline).some(({ startLine, endLine }) => startLine <= frame.line && frame.line <= endLine);
    const shared = ({ file }: Outline): number => sharedEnd(parts, file.split('/'), true);
    const isWhole = (outline: Outline): boolean => shared(outline) === outline.file.split('/').length;
    // Until version 15, Node named its own modules like `events.js`.
    const mayBeNode = parts.length === 1 && frame.path.endsWith('.js') && isBuiltin(frame.path.slice(0, -3));
    // A file's name alone proves little, unless nothing contradicts it or the function is there too.
    const outlines = (await this.tree.outlines(files)).filter(
      (outline) =>
        mapped || holds(outline) || (!mayBeNode && (shared(outline) > 1 || parts.length === 1 || isWhole(outline))),
    );
    const chosen = [outlines, outlines.filter(holds), outlines.filter(isWhole)].find(({ length }) => length === 1)?.[0];
    if (!chosen) return outlines.length > 0 ? ambiguous(outlines.length) : NOT_FOUND;
    const { file } = chosen;
    const named = mapped ? [] : functionsNamed(name, chosen);
    if (!mapped && isTransformed(frame)) {
      const line = named.length === 1 && !holds(chosen) ? named[0]?.line : undefined;
      return {
        frame: { file, line: line ?? Math.min(frame.line, chosen.lines), function: frame.function, approximate: true },
      };
    }
    if (frame.line <= chosen.lines && (named.length === 0 || holds(chosen))) {
      // A minifier has renamed the function.
      const renamed = mapped && name !== undefined && !holds(chosen);
      const shown = renamed ? functionAround(frame.line, chosen) : frame.function;
      return { frame: { file, line: frame.line, column: frame.column, function: shown } };
    }
    // The file has changed since the log was written.
    const line = frame.line <= chosen.lines ? frame.line : named.length === 1 ? named[0]?.line : undefined;
    return line === undefined
      ? { problem: `${file} has no such line` }
      : { frame: { file, line, function: frame.function, approximate: true } };
  }

  /** For a built file with no map. */
  private async byFunction(frame: LoggedFrame, parts: string[]): Promise<Placement> {
    const name = calledName(frame);
    const stem = stemOf(parts);
    const inBuild = parts.slice(0, -1).some(isBuildFolder);
    const at = (file: string, line: number): Placement => ({
      frame: { file, line, function: frame.function, approximate: true },
    });
    const shared = (file: string): number => sharedEnd(stem, stemOf(file.split('/')));
    const tail = inBuild ? stemOf(parts.slice(parts.findLastIndex(isBuildFolder))).length : 2;
    // Outside a build folder, JavaScript was not compiled from other JavaScript.
    const rivals = best(
      this.namesakes(parts).filter((file) => inBuild || !/\.[cm]?js$/.test(file)),
      shared,
    );
    if (rivals.length > MAX_RIVALS) return ambiguous(rivals.length);
    let outlines = await this.tree.outlines(rivals);
    if (name === undefined) {
      const [only, ...others] = outlines.filter(({ file }) => shared(file) >= tail);
      if (others.length > 0) return ambiguous(others.length + 1);
      // Compiling moves lines a little. A line far past the end is a bundle's.
      return only && frame.line <= only.lines * 2 + 50 ? at(only.file, Math.min(frame.line, only.lines)) : NOT_FOUND;
    }
    outlines = outlines.filter((outline) => functionsNamed(name, outline).length > 0);
    if (outlines.length === 0 && inBuild && !COMMON_NAME.test(name) && this.tree.files.length <= MAX_SEARCHED_FILES) {
      const all = await this.tree.outlines(this.tree.files);
      outlines = all.filter(({ functions }) => functions.some((candidate) => candidate.name === name));
    }
    const [outline, ...others] = outlines;
    if (!outline) return NOT_FOUND;
    if (others.length > 0) return ambiguous(outlines.length);
    const [found, ...more] = functionsNamed(name, outline);
    return found && more.length === 0
      ? at(outline.file, found.line)
      : { problem: `several functions of ${outline.file} fit` };
  }
}
