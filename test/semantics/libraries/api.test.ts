import { afterAll, expect, test } from 'vitest';
import { LIBRARIES } from '../../../engine/semantics/libraries';
import { apiNamed } from '../../../engine/semantics/libraries/api';
import { lookupIn } from '../../../engine/semantics/symbols/graph';
import { Workspace } from '../../../engine/store/workspace';
import { makeProject } from '../../support/project';
import { testIdentity } from './identity';

test.each(LIBRARIES)('every path that $name names is described', ({ name, api, modules = {} }) => {
  const named = Object.values(api).flatMap(({ is, extends: base, returns, chains, callback, signature }) => {
    const { receives = [], receivesByArity = {} } = callback ?? signature ?? {};
    return [is, base, returns, chains, ...receives, ...Object.values(receivesByArity).flat()];
  });
  const ids = [...named, ...Object.values(modules)].flatMap((path) =>
    path ? [path.includes(':') ? path : `${name}:${path}`] : [],
  );
  expect(ids.filter((id) => !apiNamed(id).described)).toEqual([]);
});

testIdentity(
  'an API is the same under any name, and a namesake is not it',
  `import * as p from 'node:path';
   import { join as glue } from 'path';
   import own from './path';
   const { posix } = require('path');
   p.join(a); // node:path.join
   glue(a); // node:path.join
   posix.join(a); // node:path.join
   own.join(a); // ?
   function show(path: string[], process) {
     path.join(a); // language:Array#join
     process.exit(); // ?
   }`,
);

testIdentity(
  'it is followed into handlers, however they are registered',
  `import express, { type RequestHandler } from 'express';
   const app = express();
   app.get('/', (a, { json }) => {
     a.query.q; // express:Request#query.q nullable input
     json(1); // express:Response#json
   });
   app.use((a, b, c, d) => {
     a.query; // ?
     c.status(500).send(); // express:Response#send
   });
   app.post('/', named, guarded((a, b) => {
     b.end(); // node:http.ServerResponse#end
   }));
   function named(a) {
     a.headers.origin; // node:http.IncomingMessage#headers.origin nullable
   }
   const typed: RequestHandler = (a) => {
     a.body.id; // express:Request#body.id
   };
   other.get('/', (req) => {
     req.query.q; // ?
   });`,
);

testIdentity(
  'it is followed through written types and base classes, and rivals give none',
  `import { BaseEntity, Repository } from 'typeorm';
   class Users extends Repository<User> {
     constructor(private readonly others: Repository<User>) {}
     findOneBy() {}
     run() {
       this.findOne(); // typeorm:Repository#findOne
       this.others.findOne(); // typeorm:Repository#findOne
       this.findOneBy(); // ?
     }
   }
   class User extends BaseEntity {}
   User.findOne(); // typeorm:BaseEntity.findOne
   (a ? new Map() : new URLSearchParams()).get(key); // ?`,
);

testIdentity(
  'a method of the platform is recognised on an unknown receiver by its argument',
  `a.find((each) => each); // language:Array#find
   a.find({ id }); // ?
   a.match(/b/); // language:String#match
   a.match(route); // ?
   const own = { find(test) {} };
   own.find((each) => each); // ?`,
);

const workspace = new Workspace({ roots: [] });
afterAll(() => workspace.dispose());

test('it is followed across files', async () => {
  const callees = ['db.user.findUnique', 'new Service().order.update', 'redirect', 'left.pad'];
  const text = `import { db, Service, redirect, left } from './lib';\n${callees.join('();\n')}();`;
  workspace.setRoots([
    makeProject({
      'main.ts': text,
      'lib/index.ts': `export * from './db'; export * from 'next/navigation'; export * as left from 'left-pad';`,
      'lib/db.ts': `import { PrismaClient } from '@prisma/client';
        export const db = globalThis.db ?? new PrismaClient();
        export class Service extends PrismaClient {}`,
    }),
  ]);
  const references = callees.map((callee) => text.lastIndexOf(callee) + callee.length);
  const apis = await lookupIn(workspace.snapshot()).apis('main.ts', references);
  expect(apis.map((api) => api?.id)).toEqual([
    'prisma:PrismaClient#user.findUnique',
    'prisma:PrismaClient#order.update',
    'next:navigation.redirect',
    'left-pad:pad',
  ]);
});
