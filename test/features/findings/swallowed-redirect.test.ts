import { testCases } from './cases';

testCases('swallowed-redirect', {
  firm: {
    "Next's redirect, through a barrel": {
      'navigation.js': `
        export { redirect } from 'next/navigation';`,
      'main.js': `
        import { redirect } from './navigation.js';
        export async function save(db, row) {
          try {
            await db.put(row);
            redirect('/done'); // !
          } catch (error) {
            console.error(error);
            return { failed: true };
          }
        }`,
    },
  },
  harmless: {
    'a catch that passes it on': `
      import { redirect, unstable_rethrow } from 'next/navigation';
      export function save() {
        try {
          redirect('/done');
        } catch (error) {
          unstable_rethrow(error);
        }
      }`,
    'a function of that name that returns': {
      'navigation.js': `
        export const redirect = (to) => ({ to });`,
      'main.js': `
        import { redirect } from './navigation.js';
        export function save() {
          try {
            return redirect('/done');
          } catch {
            return null;
          }
        }`,
    },
  },
  unproven: {
    'a catch that redirects too': `
      import { redirect } from 'next/navigation';
      export async function guard(session) {
        try {
          if (!(await session.isValid())) redirect('/login');
        } catch {
          redirect('/login');
        }
      }`,
  },
});
