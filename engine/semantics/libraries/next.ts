import { defineLibrary } from './library';
import { METHOD_EXPORTS } from './wiring';

const LEAVES = { neverReturns: true, throwsSignal: true } as const;

export const next = defineLibrary({
  name: 'next',
  modules: { next: '', 'next/navigation': 'navigation', 'next/server': 'server' },
  api: {
    'navigation.redirect|permanentRedirect|notFound|forbidden|unauthorized': LEAVES,
    'navigation.unstable_rethrow': { rethrowsSignal: true },
    'navigation.useSearchParams': { returns: 'dom:URLSearchParams#' },

    'server.NextRequest#': { extends: 'dom:Request#' },
    'server.NextRequest#nextUrl': { is: 'dom:URL#' },
    'server.NextRequest#cookies.get': { input: true, nullable: 'undefined', when: 'the client sends no such cookie' },
    'server.NextResponse.json|redirect|rewrite|next': { returns: 'dom:Response#', pure: true },
    'server.NextResponse': { pure: true },
    'server.NextResponse.json': { inspects: true },

    'NextApiHandler#': { signature: { receives: ['NextApiRequest#', 'NextApiResponse#'] } },
    'NextApiRequest#': { extends: 'node:http.IncomingMessage#' },
    'NextApiRequest#query|body|cookies': { input: true },
    // `query` also holds the route's own segments, which are always there.
    'NextApiRequest#query.*': { input: true },
    'NextApiRequest#body.*': { input: true, nullable: 'undefined', when: 'the client leaves the field out' },
    'NextApiRequest#cookies.*': { input: true, nullable: 'undefined', when: 'the client sends no such cookie' },
    'NextApiResponse#': { extends: 'node:http.ServerResponse#' },
    'NextApiResponse#status': { returns: 'NextApiResponse#', response: 'heads' },
    'NextApiResponse#send|json|redirect': { response: 'sends' },
  },
  fileRoutes: [
    { dependency: 'next', files: /^(?:src\/)?app\/(.*?)(?<![^/])route\.[jt]sx?$/, exports: METHOD_EXPORTS },
    {
      dependency: 'next',
      files: /^(?:src\/)?app\/(.*?)(?<![^/])(?:page|layout)\.[jt]sx?$/,
      exports: { default: 'page' },
    },
    { dependency: 'next', files: /^(?:src\/)?pages\/(api\/.+)\.[jt]sx?$/, exports: { default: 'ANY' } },
    {
      dependency: 'next',
      files: /^(?:src\/)?pages\/(?!api\/|_)(.+)\.[jt]sx?$/,
      exports: { default: 'page', getServerSideProps: 'page', getStaticProps: 'page' },
    },
  ],
});
