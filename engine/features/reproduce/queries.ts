import type { Workspace } from '../../store/workspace';
import { listReproductions, type ReproductionRow } from './saved';

export const reproduceQueries = {
  reproductions: ({ root }: { root: string }, workspace: Workspace): ReproductionRow[] =>
    listReproductions(workspace, root),
};
