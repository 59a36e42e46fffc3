import type { Workspace } from '../../store/workspace';
import type { TypeChecker } from './checker';
import { CheckerThread } from './checker-thread';

const createChecker = (): TypeChecker => new CheckerThread();

/** The engine's one compiler. It starts at the first check. */
export const checkerOf = (workspace: Workspace): TypeChecker => workspace.services.get(createChecker);
