import { testIdentity } from './identity';

testIdentity(
  'language',
  `const text: string = read();
   text.trim().match(pattern); // language:String#match nullable
   new Map().get(1); // language:Map#get nullable
   Object.keys(a).find(test); // language:Array#find nullable callback
   new RegExp(a).exec(b); // language:RegExp#exec nullable
   JSON.parse(a); // language:JSON.parse parses`,
);

testIdentity(
  'node',
  `import { promises, createReadStream } from 'fs';
   import assert from 'node:assert/strict';
   promises.readFile(a); // node:fs.promises.readFile promise fails
   createReadStream(a).on('data', b); // node:EventEmitter#on callback
   assert(a); // node:assert asserts
   process.exit(1); // node:process.exit neverReturns
   process.env.PORT; // node:process.env.PORT nullable`,
);

testIdentity(
  'dom',
  `(await fetch(a)).json(); // dom:Response#json promise
   new URL(a).searchParams.get('q'); // dom:URLSearchParams#get nullable input
   window.localStorage.getItem('a'); // dom:Storage#getItem nullable stored
   document.getElementById('a'); // dom:Document#getElementById nullable
   document.exitFullscreen(); // dom:Document#exitFullscreen`,
);

testIdentity(
  'express',
  `function handle(a, b) {
     b.status(400).json({}); // express:Response#json response
   }`,
);

testIdentity(
  'koa',
  `import Koa from 'koa';
   new Koa().use((a, b) => {
     a.throw(400); // koa:Context#throw neverReturns
     a.request.query.q; // koa:Context#query.q nullable
     b(); // koa:Next# promise
   });`,
);

testIdentity(
  'fastify',
  `import build from 'fastify';
   build().register((app) => {
     app.get('/', (a, b) => {
       a.headers.origin; // node:http.IncomingMessage#headers.origin nullable
       b.code(404).send(); // fastify:FastifyReply#send response
     });
   });`,
);

testIdentity(
  'nest',
  `import { Logger, NotFoundException } from '@nestjs/common';
   new NotFoundException(); // nest:NotFoundException pure
   new Logger().error(a); // nest:Logger#error logs`,
);

testIdentity(
  'next',
  `import { notFound } from 'next/navigation';
   import type { NextRequest } from 'next/server';
   function GET(a: NextRequest) {
     a.nextUrl.searchParams.get('q'); // dom:URLSearchParams#get nullable
     a.json(); // dom:Request#json promise input
     notFound(); // next:navigation.notFound neverReturns throwsSignal
   }`,
);

testIdentity(
  'react and its queries',
  `import React from 'react';
   import { useQuery } from '@tanstack/react-query';
   React.useMemo(a); // react:useMemo hook callback
   useQuery(a); // tanstack-query:useQuery hook`,
);

testIdentity(
  'vue and svelte',
  `import { nextTick } from 'vue';
   import { error, type RequestHandler } from '@sveltejs/kit';
   nextTick(); // vue:nextTick promise
   const GET: RequestHandler = ({ url }) => {
     url.searchParams.get('q'); // dom:URLSearchParams#get nullable
     error(404); // svelte:kit.error neverReturns
   };`,
);

testIdentity(
  'prisma',
  `import { PrismaClient } from '@prisma/client';
   new PrismaClient().$extends(a).$transaction(async (b) => {
     b.order.findFirst(); // prisma:PrismaClient#order.findFirst nullable lazy
     (await b.order.findMany()).find(test); // language:Array#find
   });`,
);

testIdentity(
  'mongoose and mongodb',
  `import { model } from 'mongoose';
   import type { Db } from 'mongodb';
   declare const db: Db;
   model('A').findOne().lean().exec(); // mongoose:One#exec nullable promise
   model('A').findOne().orFail().lean(); // mongoose:Query#lean promise
   db.collection('a').findOne({}); // mongodb:Collection#findOne nullable`,
);

testIdentity(
  'typeorm and sequelize',
  `import { DataSource } from 'typeorm';
   import { Model } from 'sequelize';
   class Book extends Model {}
   new DataSource().getRepository(A).createQueryBuilder().where(a).getOne(); // typeorm:SelectQueryBuilder#getOne nullable
   Book.findByPk(1); // sequelize:Model.findByPk nullable`,
);

testIdentity(
  'zod, assertions, loggers and axios',
  `import { z } from 'zod';
   import must from 'tiny-invariant';
   import { assert } from 'vitest';
   import pino from 'pino';
   import axios from 'axios';
   z.object({}).strict().parseAsync(a); // zod:ZodType#parseAsync promise fails
   must(a); // invariant: asserts
   assert(a); // node:assert asserts
   pino().child({}).warn(a); // loggers:Logger#warn logs
   axios.create().get(a); // http-clients:axios.get promise fails`,
);
