import { randomUUID } from 'node:crypto';
import type { MapFile, ProjectSummary, ProjectUpdate } from './model';

/** Remembers what the page was last sent, so that an edit to one file of ten thousand sends one row. */
export class UpdateLog {
  private sent?: { version: string; summary: string; rows: Map<string, string> };

  /** A `ProjectUpdate` as JSON, or none if nothing changed. It is whole unless `since` is the last version given out. */
  update(summary: ProjectSummary, files: MapFile[], since: string | undefined): { version: string; json?: string } {
    const before = this.sent?.version === since ? this.sent : undefined;
    const rows = new Map(files.map((file) => [file.id, JSON.stringify(file)]));
    const update: ProjectUpdate = {
      summary,
      whole: !before,
      files: files.filter(({ id }) => before?.rows.get(id) !== rows.get(id)),
      removed: [...(before?.rows.keys() ?? [])].filter((id) => !rows.has(id)),
    };
    const summaryJson = JSON.stringify(summary);
    if (before?.summary === summaryJson && update.files.length + update.removed.length === 0)
      return { version: before.version };
    this.sent = { version: randomUUID(), summary: summaryJson, rows };
    return { version: this.sent.version, json: JSON.stringify(update) };
  }
}
