import type { DetectorName } from '../catalog';
import type { Detector } from '../report';
import { absentValueConverted } from './absent-value-converted';
import { assignmentToConstant } from './assignment-to-constant';
import { asyncArrayCallback } from './async-array-callback';
import { asyncCallbackUnheard } from './async-callback-unheard';
import { callOrMemberMismatch } from './call-or-member-mismatch';
import { changedWhileIterated } from './changed-while-iterated';
import { checkThenUse } from './check-then-use';
import { constantTest } from './constant-test';
import { continuesAfterReply } from './continues-after-reply';
import { droppedInnerPromise } from './dropped-inner-promise';
import { floatingPromise } from './floating-promise';
import { ignoredError } from './ignored-error';
import { loopBoundIncludesLength } from './loop-bound-includes-length';
import { lostThis } from './lost-this';
import { lostUpdate } from './lost-update';
import { methodOnWrongType } from './method-on-wrong-type';
import { missingExport } from './missing-export';
import { nullableArgument } from './nullable-argument';
import { nullablePlatformResult } from './nullable-platform-result';
import { nullableProjectResult } from './nullable-project-result';
import { optionalElsewhere } from './optional-elsewhere';
import { optionalOrLateField } from './optional-or-late-field';
import { partialGuard } from './partial-guard';
import { promiseUsedAsValue } from './promise-used-as-value';
import { releaseAfterReplace } from './release-after-replace';
import { searchOrSplitResult } from './search-or-split-result';
import { staleAcrossYield } from './stale-across-yield';
import { typeofObjectNull } from './typeof-object-null';
import { uncheckedLookup } from './unchecked-lookup';
import { undefinedName } from './undefined-name';
import { unguardedParse } from './unguarded-parse';
import { unhandledIoError } from './unhandled-io-error';
import { unreleasedSubscription } from './unreleased-subscription';
import { unsetVariable } from './unset-variable';
import { unvalidatedInput } from './unvalidated-input';
import { useBeforeInitialisation } from './use-before-initialisation';
import { useThenCheck } from './use-then-check';

export const IMPLEMENTATIONS: Record<DetectorName, Detector> = {
  'undefined-name': undefinedName,
  'promise-used-as-value': promiseUsedAsValue,
  'async-array-callback': asyncArrayCallback,
  'loop-bound-includes-length': loopBoundIncludesLength,
  'missing-export': missingExport,
  'use-before-initialisation': useBeforeInitialisation,
  'assignment-to-constant': assignmentToConstant,
  'use-then-check': useThenCheck,
  'check-then-use': checkThenUse,
  'unset-variable': unsetVariable,
  'nullable-platform-result': nullablePlatformResult,
  'nullable-project-result': nullableProjectResult,
  'nullable-argument': nullableArgument,
  'optional-or-late-field': optionalOrLateField,
  'typeof-object-null': typeofObjectNull,
  'method-on-wrong-type': methodOnWrongType,
  'call-or-member-mismatch': callOrMemberMismatch,
  'lost-this': lostThis,
  'ignored-error': ignoredError,
  'dropped-inner-promise': droppedInnerPromise,
  'lost-update': lostUpdate,
  'continues-after-reply': continuesAfterReply,
  'release-after-replace': releaseAfterReplace,
  'constant-test': constantTest,
  'changed-while-iterated': changedWhileIterated,
  'floating-promise': floatingPromise,
  'search-or-split-result': searchOrSplitResult,
  'stale-across-yield': staleAcrossYield,
  'absent-value-converted': absentValueConverted,
  'async-callback-unheard': asyncCallbackUnheard,
  'unreleased-subscription': unreleasedSubscription,
  'unguarded-parse': unguardedParse,
  'unhandled-io-error': unhandledIoError,
  'unvalidated-input': unvalidatedInput,
  'partial-guard': partialGuard,
  'optional-elsewhere': optionalElsewhere,
  'unchecked-lookup': uncheckedLookup,
};
