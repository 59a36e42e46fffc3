import { dom } from './dom';
import { express } from './express';
import { fastify } from './fastify';
import { invariant } from './invariant';
import { koa } from './koa';
import { language } from './language';
import type { Library } from './library';
import { mongoose } from './mongoose';
import { next } from './next';
import { node } from './node';
import { prisma } from './prisma';
import { react } from './react';
import { svelte } from './svelte';
import { typeorm } from './typeorm';
import { vue } from './vue';
import { zod } from './zod';

/** Of two that have a global of one name, the earlier has it. */
export const LIBRARIES: readonly Library[] = [
  language,
  node,
  dom,
  express,
  fastify,
  invariant,
  koa,
  mongoose,
  next,
  prisma,
  react,
  svelte,
  typeorm,
  vue,
  zod,
];
