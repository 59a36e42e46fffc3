import { defineLibrary } from './library';

/** Service locators that are asked with a class. */
export const containers = defineLibrary({
  name: 'containers',
  modules: { inversify: '', typedi: '', tsyringe: '' },
  api: {
    'Container.get': { gives: 'instance' },
    'Container|ContainerInstance#get|resolve': { gives: 'instance' },
    container: { is: 'DependencyContainer#' },
    'DependencyContainer#resolve': { gives: 'instance' },
    'DependencyContainer#createChildContainer': { returns: 'DependencyContainer#' },
  },
});
