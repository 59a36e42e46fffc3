export { default as PROVIDERS } from '../providers/labels.json';
export { anchorOf, anchorShape, moveRecords, placeRecords, type Anchor, type AnchoredStore } from './anchor';
export { lastingDigest } from './answers';
export { findingId, isDismissed, setDismissed } from './dismissals';
export { Shelf } from './files';
export { LATEST } from './latest';
export { listVerdicts, type SavedVerdict } from './list';
