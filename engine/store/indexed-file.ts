import type { Facts, Layer } from './layer';
import { dialectOf, type Dialect } from '../project/dialect';
import type { MachineMade } from '../project/foreign-code';
import { unpack, type PackedLayer, type Summary } from './parse-job';

/** What the manifest remembers of a file's content. */
export interface Content {
  /** A digest of the text and dialect. */
  key: string;
  machineMade?: MachineMade;
  summary?: Summary;
  /** The parser could not finish; worded to follow the file's name. */
  failure?: string;
}

/** One version of one source file. A change to the file makes a new one. It starts empty, and `Snapshot.load` fills it. */
export class IndexedFile {
  readonly dialect: Dialect;
  content?: Content;
  /** Why it could not be read, worded to follow its name. */
  unreadable?: string;
  /** The stamp alone does not prove that the content is still the same. */
  doubtful = false;
  /** Asked for by name, and so analysed even if minified or generated. */
  wanted = false;
  /** The machine cut its analysis short, as by a time-out. That holds for this object alone, and only until then. */
  provisional?: { until: number; failure?: string };
  private twin?: IndexedFile;
  private layers: Partial<Record<Layer, unknown>> = {};

  constructor(
    /** Relative to the project, with `/`. */
    readonly path: string,
    readonly stamp: string,
    readonly test: boolean,
    /** Text that is not on disk: an unsaved edit, or a version from git. */
    readonly overlay?: string,
  ) {
    this.dialect = dialectOf(path) ?? 'js';
  }

  get summary(): Summary | undefined {
    return this.skipped ? undefined : this.content?.summary;
  }

  /** Left out for what it holds. */
  get skipped(): MachineMade | undefined {
    return this.wanted ? undefined : this.content?.machineMade;
  }

  /** Why there are no facts at all, worded to follow the file's name. */
  get problem(): string | undefined {
    return this.unreadable ?? this.provisional?.failure ?? this.content?.failure;
  }

  /** Undefined if the layer is not loaded, or if `problemWith` has a reason. */
  facts<L extends Layer>(layer: L): Facts<L> | undefined {
    const stored = this.layers[layer];
    return stored instanceof Uint8Array ? (this.layers[layer] = this.factsOnce(layer)) : this.factsOnce(layer);
  }

  /** As `facts`, for a reader that soon lets go of them. They stay packed, at a fraction of the memory. */
  factsOnce<L extends Layer>(layer: L): Facts<L> | undefined {
    const stored = this.layers[layer];
    if (typeof stored === 'string') return undefined;
    return (stored instanceof Uint8Array ? unpack(stored) : stored) as Facts<L> | undefined;
  }

  /** Why a loaded layer has no facts, worded to follow the file's name. */
  problemWith(layer: Layer): string | undefined {
    const stored = this.layers[layer];
    if (typeof stored === 'string') return stored;
    return this.problem ?? (this.skipped && `is ${this.skipped}, and was left out`);
  }

  /** True once loading these layers has nothing more to give. */
  has(layers: readonly Layer[]): boolean {
    if (this.problem !== undefined || this.skipped) return true;
    return this.summary !== undefined && layers.every((layer) => layer in this.layers);
  }

  /** The same version, to be analysed although it is machine-made. */
  asWanted(): IndexedFile {
    const { path, stamp, test, overlay, content } = this;
    return (this.twin ??= Object.assign(new IndexedFile(path, stamp, test, overlay), { content, wanted: true }));
  }

  /** Two requests may both have parsed the file, and the first one's facts may be in use. */
  setLayer(layer: Layer, packed: PackedLayer): void {
    this.layers[layer] ??= packed;
  }
}
