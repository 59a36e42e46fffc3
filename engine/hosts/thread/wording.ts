import { explain, type WayOut, type Wording } from '../../base/errors';

/** The parameters whose values the editor lets the user pick. It fills in the others itself. */
const PICKED = new Set(['base', 'logFile', 'model']);

/** A problem for someone who has typed no argument and set no variable. */
export const explainInEditor: Wording = ({ parameter = '', waysOut = [], ...problem }) => {
  const offered = (way: WayOut): string | [] =>
    typeof way === 'string' ? way : 'give' in way && PICKED.has(parameter) ? `choose ${way.give}` : [];
  return explain({ ...problem, waysOut: waysOut.flatMap(offered) });
};
