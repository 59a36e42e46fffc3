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
import { mongoose } from './mongoose';
import { nest } from './nest';
import { next } from './next';
import { node } from './node';
import { nuxt } from './nuxt';
import { prisma } from './prisma';
import { react } from './react';
import { remix } from './remix';
import { sockets } from './sockets';
import { pinia, redux, vuex, zustand } from './stores';
import { svelte } from './svelte';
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
  mongoose,
  nest,
  next,
  nuxt,
  pinia,
  prisma,
  react,
  redux,
  remix,
  sockets,
  svelte,
  trpc,
  typeorm,
  vue,
  vuex,
  zod,
  zustand,
];
