import { defineLibrary } from './library';

const ROUTES = {
  // A folder that ends in `+` only groups routes, and any other holds one route beside its helpers.
  files: /^app\/routes\/((?:[^/]+\+\/)*[^/]+?)(?:\/(?:route|index))?(?<!\.server|\.client|\.test)\.[jt]sx?$/,
  style: 'flat' as const,
  exports: { default: 'page', loader: 'GET', action: 'ANY' },
};

export const remix = defineLibrary({
  name: 'remix',
  api: {},
  fileRoutes: [
    { dependency: '@remix-run/react', ...ROUTES },
    { dependency: '@react-router/dev', ...ROUTES },
  ],
});
