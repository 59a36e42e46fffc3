// The engine's public entry. It runs on the extension host's own thread, so nothing here may load the index or the compiler.
export { DETECTORS } from './detect/catalog';
export type { Finding } from './detect/finding';
export { bundledFile, VERSION } from './project/build';
export { dialectOf, SOURCE_EXTENSIONS } from './project/dialect';
export { codeOf, InputError, messageOf } from './project/errors';
export { plural } from './project/plural';
export { cacheFolder, writeAtomically } from './project/storage';
export type { Progress, Task } from './project/task';
export { Engine } from './thread/client';
export type { Calls } from './thread/protocol';
export type { ChangesReply } from './tools/changes/reply';
export type { Direction, ImpactNode, Link, Links } from './tools/editor/impact';
export type { FileMarks, FunctionRow } from './tools/editor/open-file';
export type { FileRow, GroupRow, RankingPage, RankingView } from './tools/editor/ranking';
export type { LogReport } from './tools/logs/queries';
export type { Mark, SavedVerdict } from './workspace/verdict-list';
export type { AskEditorModel } from './workspace/workspace';
