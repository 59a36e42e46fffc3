export { checkout, refund } from './orders.js';
export { totalOf } from './pricing.js';
export { routes } from './routes.js';
