import { detached } from '../detached';
import { innermostFrame, parseStack, type LoggedFrame, type Stack } from './stack';

export interface KeptStack {
  /** Its innermost frame, without the folders that differ from one release to the next. */
  readonly site: string;
  /** The `Stack`, as text that holds on to no chunk of the log. */
  readonly json: string;
}

const MAX_CACHED_LENGTH = 2_000_000;

function siteOf({ path, line }: LoggedFrame): string {
  const slashed = path.includes('\\') ? path.replace(/\\+/g, '/') : path;
  return `${slashed.slice(slashed.lastIndexOf('/', slashed.lastIndexOf('/') - 1) + 1)}:${line}`;
}

export function stackOfOne(frame: LoggedFrame): KeptStack {
  return {
    site: siteOf(frame),
    json: JSON.stringify({ frames: [frame], causeFrames: [], omitted: 0 } satisfies Stack),
  };
}

/** An event that is not kept needs only its site, so the rest is read when it is asked for. */
class UnreadStack implements KeptStack {
  constructor(
    readonly site: string,
    private readonly trace: string,
    private readonly reader: StackReader,
  ) {}

  get json(): string {
    return this.reader.readAll(this.trace, this.site).json;
  }
}

/** Failures repeat, so this remembers the stacks that it has read. */
export class StackReader {
  private readonly known = new Map<string, KeptStack | null>();
  private length = 0;

  /** Undefined if no frame can be the project's. */
  read(trace: string): KeptStack | undefined {
    const known = this.known.get(trace);
    if (known !== undefined) return known ?? undefined;
    const top = innermostFrame(trace);
    if (!top) this.remember(trace, null);
    return top && new UnreadStack(siteOf(top), trace, this);
  }

  readAll(trace: string, site: string): KeptStack {
    return (
      this.known.get(trace) ?? this.remember(trace, { site: detached(site), json: JSON.stringify(parseStack(trace)) })
    );
  }

  private remember<T extends KeptStack | null>(trace: string, stack: T): T {
    if (this.length > MAX_CACHED_LENGTH) {
      this.known.clear();
      this.length = 0;
    }
    this.known.set(detached(trace), stack);
    this.length += trace.length + 200;
    return stack;
  }
}
