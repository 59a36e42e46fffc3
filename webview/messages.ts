import type { Place, Subject } from '../engine/features/map/model';

export type Metric = 'density' | 'priority';

/** The choices that the map shares with the side bar. */
export interface Choices {
  metric: Metric;
  includeTests: boolean;
}

/** What the extension keeps current for the page. */
export type Topic = 'project' | 'functions' | 'neighbourhood';

export type ToPage =
  /** The JSON comes from the engine's thread as text, and the extension host passes it on unread. */
  | { type: 'data'; topic: Topic; json: string }
  | { type: 'failed'; topic: Topic; message: string }
  | { type: 'progress'; text: string }
  | { type: 'choices'; choices: Choices }
  /** Typing has moved the selected function. */
  | { type: 'moved'; subject: Subject }
  /** A file or a folder to bring into view: the index of its root, then its path. */
  | { type: 'reveal'; id: string };

export type FromPage =
  /** The page has loaded, or wants to start over, and holds no data. */
  | { type: 'ready' }
  | { type: 'choose'; choices: Choices }
  | { type: 'watchFunctions'; file?: Place }
  | { type: 'watchNeighbourhood'; subject?: Subject }
  | { type: 'open'; subject: Subject };
