import { changesQueries } from '../changes/queries';
import { logQueries } from '../logs/queries';
import { mapQueries } from '../map';
import { predictQueries } from '../predict/queries';
import { changedFiles } from './changed-files';
import { countCallers, impactLinks, impactSubjects } from './impact';
import { fileFindings, fileMarks } from './open-file';
import { loadRanking, rankingPage } from './ranking';

/** What the editor asks beyond the tools. Each is `(input, workspace, task) => reply`, with plain data on both sides. */
export const QUERIES = {
  loadRanking,
  rankingPage,
  fileMarks,
  fileFindings,
  impactSubjects,
  impactLinks,
  countCallers,
  changedFiles,
  ...predictQueries,
  ...changesQueries,
  ...logQueries,
  ...mapQueries,
};
