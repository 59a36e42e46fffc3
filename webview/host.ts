import type { Subject } from '../engine/features/map/model';
import type { FromPage, ToPage } from './messages';

/** Where the user is. The editor keeps it across a reload of the window. */
export interface Position {
  /** The id of the folder or file that fills the map; empty for the whole workspace. */
  zoom: string;
  filter: string;
  onlyFindings: boolean;
  selected?: Subject;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Partial<Position> | undefined;
  setState(state: Position): void;
};

const api = acquireVsCodeApi();

export const send = (message: FromPage): void => api.postMessage(message);

export const savePosition = (position: Position): void => api.setState(position);

export const loadPosition = (): Position => ({ zoom: '', filter: '', onlyFindings: false, ...api.getState() });

export function onMessage(receive: (message: ToPage) => void): void {
  window.addEventListener('message', (event: MessageEvent<ToPage>) => receive(event.data));
}
