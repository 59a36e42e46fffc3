// A bundle of its own: its Unicode tables take longer to set up than a cached scan takes to run.
export { default as stringWidth } from 'string-width';
