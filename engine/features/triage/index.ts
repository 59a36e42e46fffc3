import { defineFeature } from '../../toolkit/feature';
import { fileFindings, projectFindings } from './detected';
import { ignoreComment } from './ignore';
import { reportFindings } from './reported';
import { clearSaved, dismissFindings, moveSaved, restoreSaved, savedFindings } from './saved';

export { reportFindings };

/** The editor's one list of findings, and what a user does to them. */
export const triageFeature = defineFeature({
  tools: [],
  commands: [],
  queries: {
    fileFindings,
    projectFindings,
    savedFindings,
    reportFindings,
    dismissFindings,
    clearSaved,
    restoreSaved,
    moveSaved,
    ignoreComment,
  },
});
