export { realPath } from '../../../base/paths';
