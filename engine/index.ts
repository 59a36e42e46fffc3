// The engine's public entry. It runs on the extension host's own thread, so nothing here may load the index or the compiler.
export { DETECTORS } from './features/findings/catalog';
export type { Finding } from './features/findings/finding';
export { bundledFile, VERSION } from './base/build';
export { dialectOf, SOURCE_EXTENSIONS } from './project/dialect';
export { codeOf, InputError, messageOf } from './base/errors';
export { plural } from './base/plural';
export { cacheFolder, writeAtomically } from './base/storage';
export type { Progress, Task } from './base/task';
export { Engine } from './hosts/thread/client';
export { explainInEditor } from './hosts/thread/wording';
export type { Calls } from './hosts/thread/protocol';
export type { ChangesReply } from './features/changes/reply';
export type { Direction, ImpactNode, Link, Links } from './features/impact/queries';
export type { FileMarks, FunctionRow } from './features/findings/queries';
export type { FileRow, GroupRow, RankingPage, RankingView } from './features/ranking/queries';
export type { LogReport } from './features/logs/queries';
export type { Mark, SavedVerdict } from './features/predict/saved/list';
export type { AskEditorModel } from './store/workspace';
