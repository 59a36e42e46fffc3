import type { Detector } from '../detector';
import { absentValueConverted } from './absent-value-converted';
import { assignmentToConstant } from './assignment-to-constant';
import { asyncArrayCallback } from './async-array-callback';
import { asyncCallbackUnheard } from './async-callback-unheard';
import { callOrMemberMismatch } from './call-or-member-mismatch';
import { changedWhileIterated } from './changed-while-iterated';
import { checkThenUse } from './check-then-use';
import { conditionalHook } from './conditional-hook';
import { constantTest } from './constant-test';
import { continuesAfterReply } from './continues-after-reply';
import { discardedResult } from './discarded-result';
import { droppedInnerPromise } from './dropped-inner-promise';
import { emptyCollection } from './empty-collection';
import { floatingPromise } from './floating-promise';
import { ignoredError } from './ignored-error';
import { impossibleComparison } from './impossible-comparison';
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
import { searchOrSplitResult } from './search-or-split-result';
import { staleAcrossYield } from './stale-across-yield';
import { swallowedError } from './swallowed-error';
import { swallowedRedirect } from './swallowed-redirect';
import { typeofObjectNull } from './typeof-object-null';
import { uncheckedLookup } from './unchecked-lookup';
import { uncheckedResponse } from './unchecked-response';
import { undefinedName } from './undefined-name';
import { unguardedParse } from './unguarded-parse';
import { unhandledIoError } from './unhandled-io-error';
import { unreleasedSubscription } from './unreleased-subscription';
import { unsetVariable } from './unset-variable';
import { unvalidatedInput } from './unvalidated-input';
import { useBeforeInitialisation } from './use-before-initialisation';
import { useThenCheck } from './use-then-check';

/** Where two detectors report the same place, the stronger finding stands, and then the earlier one here. */
export const ALL_DETECTORS: readonly Detector[] = [
  undefinedName,
  promiseUsedAsValue,
  asyncArrayCallback,
  loopBoundIncludesLength,
  missingExport,
  useBeforeInitialisation,
  assignmentToConstant,
  useThenCheck,
  checkThenUse,
  unsetVariable,
  nullablePlatformResult,
  nullableProjectResult,
  nullableArgument,
  optionalOrLateField,
  typeofObjectNull,
  methodOnWrongType,
  callOrMemberMismatch,
  lostThis,
  ignoredError,
  droppedInnerPromise,
  lostUpdate,
  continuesAfterReply,
  conditionalHook,
  swallowedRedirect,
  discardedResult,
  impossibleComparison,
  constantTest,
  changedWhileIterated,
  floatingPromise,
  searchOrSplitResult,
  staleAcrossYield,
  absentValueConverted,
  asyncCallbackUnheard,
  unreleasedSubscription,
  unguardedParse,
  unhandledIoError,
  swallowedError,
  uncheckedResponse,
  emptyCollection,
  unvalidatedInput,
  partialGuard,
  optionalElsewhere,
  uncheckedLookup,
];
