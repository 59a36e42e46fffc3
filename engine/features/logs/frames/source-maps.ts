import fs from 'node:fs';
import path from 'node:path';
import { AnyMap, LEAST_UPPER_BOUND, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { messageOf } from '../../../base/errors';
import { isInside } from '../../../base/paths';

const MAX_BYTES = 64 * 1024 * 1024;
const MAX_KEPT_BYTES = 32 * 1024 * 1024;

export interface Original {
  /** A path from the project's root, or a bundler's URL. */
  source: string;
  line: number;
  column: number;
}

function readRegular(file: string): string | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  // A named pipe would block the read.
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES / 1024 / 1024} MB`);
  return fs.readFileSync(file, 'utf8');
}

/** The source maps of a project's built files. */
export class SourceMaps {
  readonly problems = new Set<string>();
  private readonly maps = new Map<string, TraceMap | undefined>();
  private keptBytes = 0;

  constructor(private readonly root: string) {}

  /** `built` is relative to the root. Undefined if it has no map, or the map has nothing for that place. */
  original(built: string, line: number, column = 1): Original | undefined {
    try {
      if (!this.maps.has(built)) this.maps.set(built, this.load(built));
      const map = this.maps.get(built);
      if (!map) return undefined;
      const place = { line, column: Math.max(0, column - 1) };
      let found = originalPositionFor(map, place);
      if (found.source === null) found = originalPositionFor(map, { ...place, bias: LEAST_UPPER_BOUND });
      return found.source === null ? undefined : { source: found.source, line: found.line, column: found.column + 1 };
    } catch (error) {
      this.maps.set(built, undefined);
      this.problems.add(`The source map of ${built} cannot be used: ${messageOf(error).slice(0, 100)}.`);
      return undefined;
    }
  }

  private load(built: string): TraceMap | undefined {
    const code = readRegular(path.join(this.root, built)) ?? '';
    const url = /^\/\/[#@] sourceMappingURL=(.+)/
      .exec(code.slice(code.lastIndexOf('sourceMappingURL=') - 4))?.[1]
      ?.trim();
    if (url?.startsWith('data:')) {
      const data = url.slice(url.indexOf(',') + 1);
      return this.parse(
        url.includes(';base64,') ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data),
        built,
      );
    }
    const named = url === undefined ? [] : [path.posix.join(path.posix.dirname(built), decodeURIComponent(url))];
    for (const file of [...named, `${built}.map`]) {
      const absolute = path.join(this.root, file);
      const json = isInside(this.root, absolute) ? readRegular(absolute) : undefined;
      if (json !== undefined) return this.parse(json, file);
    }
    return undefined;
  }

  private parse(json: string, file: string): TraceMap {
    if (this.keptBytes > MAX_KEPT_BYTES) {
      this.maps.clear();
      this.keptBytes = 0;
    }
    this.keptBytes += json.length;
    return new AnyMap(json.replace(/^\ufeff/, ''), file);
  }
}
