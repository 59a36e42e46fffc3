import { angular } from './angular';
import { astro } from './astro';
import { bull } from './bull';
import { commander } from './commander';
import { containers } from './containers';
import { dom } from './dom';
import { express } from './express';
import { fastify } from './fastify';
import { hono } from './hono';
import { httpClients } from './http-clients';
import { invariant } from './invariant';
import { jobs } from './jobs';
import { koa } from './koa';
import { language } from './language';
import type { Library } from './library';
import { loggers } from './loggers';
import { mongodb } from './mongodb';
import { mongoose } from './mongoose';
import { nest } from './nest';
import { next } from './next';
import { node } from './node';
import { nuxt } from './nuxt';
import { parsers } from './parsers';
import { prisma } from './prisma';
import { preact, react } from './react';
import { remix } from './remix';
import { sequelize } from './sequelize';
import { sockets } from './sockets';
import { pinia, redux, vuex, zustand } from './stores';
import { svelte } from './svelte';
import { tanstackQuery } from './tanstack-query';
import { testRunners } from './test-runners';
import { trpc } from './trpc';
import { typeorm } from './typeorm';
import { vue } from './vue';
import { zod } from './zod';

/** Of two that have a global of one name, the earlier has it. */
export const LIBRARIES: readonly Library[] = [
  language,
  node,
  dom,
  angular,
  astro,
  bull,
  commander,
  containers,
  express,
  fastify,
  hono,
  httpClients,
  invariant,
  jobs,
  koa,
  loggers,
  mongodb,
  mongoose,
  nest,
  next,
  nuxt,
  parsers,
  pinia,
  preact,
  prisma,
  react,
  redux,
  remix,
  sequelize,
  sockets,
  svelte,
  tanstackQuery,
  testRunners,
  trpc,
  typeorm,
  vue,
  vuex,
  zod,
  zustand,
];
