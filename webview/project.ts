import type { MapFile, Place, ProjectSummary, ProjectUpdate } from '../engine/features/map/model';
import { folderName } from './wording';

const belowRoot = (id: string): string => (id.includes('/') ? id.slice(id.indexOf('/') + 1) : '');

/** The page's copy of the project. An id is a root's index and a path below it: `0`, `0/src`, `0/src/app.ts`. */
export class Project {
  readonly files = new Map<string, MapFile>();
  /** Undefined until the first update. */
  summary?: ProjectSummary;

  apply({ summary, whole, files, removed }: ProjectUpdate): void {
    this.summary = summary;
    if (whole) this.files.clear();
    for (const id of removed) this.files.delete(id);
    for (const file of files) this.files.set(file.id, file);
  }

  get roots(): ProjectSummary['roots'] {
    return this.summary?.roots ?? [];
  }

  /** The id that shows everything. A lone root needs no level above it. */
  get top(): string {
    return this.roots.length === 1 ? '0' : '';
  }

  placeOf(id: string): Place {
    return { root: this.roots[parseInt(id)]?.folder ?? '', path: belowRoot(id) };
  }

  idOf({ root, path }: Place): string {
    const index = this.roots.findIndex(({ folder }) => folder === root);
    return path === '' ? `${index}` : `${index}/${path}`;
  }

  nameOf(id: string): string {
    if (id === '') return 'Workspace';
    return id.includes('/') ? id.slice(id.lastIndexOf('/') + 1) : (this.roots[Number(id)]?.name ?? '');
  }

  /** As the user knows it: with its root's name only where there are several. */
  pathOf(id: string): string {
    const path = belowRoot(id);
    if (path === '') return this.nameOf(id);
    return this.roots.length > 1 ? `${this.roots[parseInt(id)]?.name}/${path}` : path;
  }

  filesIn(folder: string): MapFile[] {
    const prefix = folder === '' ? '' : `${folder}/`;
    return [...this.files.values()].filter(({ id }) => id.startsWith(prefix));
  }

  /** The id itself if it still exists, else the nearest folder above it that does. */
  nearest(id: string): string {
    if (id === '') return this.top;
    return this.files.has(id) || this.filesIn(id).length > 0 ? id : this.nearest(folderName(id));
  }

  /** One step out. A folder that holds only the one below it would be the same picture, and is passed over. */
  above(id: string): string {
    const size = this.filesIn(id).length;
    return this.trail(id).findLast((folder) => this.filesIn(folder).length > size) ?? this.top;
  }

  /** The ids from the top down to this one. */
  trail(id: string): string[] {
    return id === this.top || id === '' ? [this.top] : [...this.trail(folderName(id)), id];
  }
}
