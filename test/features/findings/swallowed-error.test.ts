import { testCases } from './cases';

testCases('swallowed-error', {
  leads: {
    'a catch for one class': `
      import { ApiError } from 'api';
      export async function submit(form, send) {
        try {
          await send(form.values);
        } catch (error) {
          if (error instanceof ApiError && error.message) form.setError(error.message); // !
        }
      }`,
  },
  harmless: {
    'other errors that are thrown again, or meant to be dropped': `
      import { ApiError, Cancelled } from 'api';
      export async function submit(form, send) {
        try {
          await send(form.values);
        } catch (error) {
          if (error instanceof ApiError) form.setError(error.message);
          else throw error;
        }
        try {
          await send(form.extras);
        } catch (error) {
          if (error instanceof Cancelled) throw error;
        }
      }`,
    'a test for any error': `
      export function run(step, show) {
        try {
          step();
        } catch (error) {
          if (error instanceof Error) show(error.message);
        }
      }`,
  },
});
