export const REVIEW_INSTRUCTIONS = '';
