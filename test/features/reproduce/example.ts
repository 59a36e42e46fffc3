/** A small project with one bug, and what a model might say about it. */
export const FILES = {
  'package.json': '{ "name": "shop" }',
  'src/users.ts': `export interface User {\n  name: string;\n  address?: { city: string };\n}\n`,
  'src/label.ts': `import type { User } from './users';\n\nexport function label(user: User) {\n  return user.address!.city;\n}\n`,
  'src/page.ts': `import { label } from './label';\n\nexport function guestPage() {\n  return label({ name: 'Guest' });\n}\n`,
};

export const PLACE = { file: 'src/label.ts', line: 4, claim: 'A user without an address throws.' };

export const SCRIPT = `const { label } = load('src/label.ts');
control(() => expect(label({ name: 'A', address: { city: 'Oslo' } }) === 'Oslo', 'gives the city'));
trigger(() => label({ name: 'Guest' }));`;

export const EDITS = [{ file: 'src/label.ts', find: 'address!.city', replace: 'address?.city' }];

export const DRAFT = { failsWhen: 'the user has no address', script: SCRIPT, edits: EDITS, declined: '' };

export const GUEST = {
  file: 'src/page.ts',
  line: 4,
  quote: "label({ name: 'Guest' })",
  note: 'A guest has no address.',
};

export const YES = { reason: 'The guest page passes no address.', evidence: [GUEST], answer: 'yes' };
