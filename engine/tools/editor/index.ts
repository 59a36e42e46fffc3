import { mapQueries } from '../map';

/** What the editor asks beyond the tools. Each is `(input, workspace, task) => reply`, with plain data on both sides. */
export const QUERIES = { ...mapQueries };
