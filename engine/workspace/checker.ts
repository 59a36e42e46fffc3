import type { TypeChecker } from '../checker/checker';
import { CheckerThread } from '../checker/checker-thread';
import type { Workspace } from './workspace';

const createChecker = (): TypeChecker => new CheckerThread();

/** The engine's one compiler. It starts at the first check. */
export const checkerOf = (workspace: Workspace): TypeChecker => workspace.services.get(createChecker);
