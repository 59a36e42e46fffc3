import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Layer } from './layer';
import type { Dialect } from '../project/dialect';
import type { Metrics } from '../syntax/metrics';
import type { SyntaxProblem } from '../syntax/parse';

/** What passes between the index and a parser worker. */
export interface ParseJob {
  text: string;
  dialect: Dialect;
  layers: Layer[];
  /** A layer hung on an earlier attempt. One that has parts, such as detectors, now gives each its own time limit. */
  timed?: boolean;
}

/** All that a scan needs to know of a file. */
export interface Summary {
  metrics: Metrics;
  /** With a syntax error, `metrics` and all facts cover what could still be read. */
  error?: SyntaxProblem;
}

/** A layer's deflated JSON, which stays off the heap until it is read; or as text, why it could not be computed. */
export type PackedLayer = Uint8Array | string;

/** A copy, because zlib's result is a view of a larger buffer, all of which would cross threads and be kept. */
export const pack = (facts: unknown): Uint8Array => new Uint8Array(deflateRawSync(JSON.stringify(facts), { level: 1 }));

export const unpack = (packed: Uint8Array): unknown => JSON.parse(inflateRawSync(packed).toString());

export type ParseResult = {
  /** Time, memory or a crash had a say, so another attempt may give more. Never cached. */
  provisional?: true;
} & (
  | { summary: Summary; layers: Partial<Record<Layer, PackedLayer>>; failure?: undefined }
  /** `failure` is worded to follow the file's name. */
  | { failure: string }
);

/** The worker keeps its stage in shared memory, so that the index knows what hung: this, or an index into `layers`. */
export const PARSING_STAGE = -1;
