import { testCases } from './cases';

testCases('search-or-split-result', {
  firm: {
    'a record that the store may not have': `
      import express from 'express';
      import mongoose from 'mongoose';
      const User = mongoose.model('User');
      express().get('/users/:id', async (request, response) => {
        const { id } = request.params;
        const user = await User.findOne({ id });
        response.send(user.name); // !
      });`,
    'a client that another file makes, and a lookup that is tested elsewhere': {
      'db.js': `
        import { PrismaClient } from '@prisma/client';
        export const db = new PrismaClient();`,
      'main.js': `
        import { db } from './db.js';
        export async function hasPinned() {
          const post = await db.post.findFirst({ where: { pinned: true } });
          return post ? 'yes' : 'no';
        }
        export async function pinnedTitle() {
          const { title } = await db.post.findFirst({ where: { pinned: true } }); // !
          return title;
        }`,
    },
  },
  leads: {
    'a find result': `
      export function priceOf(plans, id) {
        const plan = plans.find((candidate) => candidate.id === id);
        return plan.price; // !
      }`,
    'a match that is indexed': `
      export const versionOf = (agent) => agent.match(/Chrome.(\\d+)/)[1]; // !`,
    'a match that is taken apart': `
      export function parse(line) {
        const [, key, value] = /^(\\w+)=(.*)$/.exec(line); // !
        return { key, value };
      }`,
    'the second piece of a split': `
      export const domainOf = (email) => email.split('@')[1].toLowerCase(); // !`,
    'a mapper with an empty exit': `
      export function names(rows) {
        return rows
          .map((row) => {
            if (!row.active) return;
            return { name: row.name };
          })
          .map((user) => user.name); // !
      }`,
    'a test for null on a value that is undefined when absent': `
      export function priceOf(plans, id) {
        const plan = plans.find((candidate) => candidate.id === id);
        return plan !== null ? plan.price : 0; // !
      }`,
  },
  harmless: {
    "the project's own findOne, which throws": {
      'orders.ts': `
        export class Orders {
          async findOne(id: string): Promise<{ total: number }> { return this.load(id); }
        }`,
      'main.ts': `
        import { Orders } from './orders';
        export const totalOf = async (orders: Orders, id: string) => (await orders.findOne(id)).total;`,
    },
    'a pattern that always matches': `
      export const indentOf = (line) => line.match(/^\\s*/)[0].length;`,
    'a lookup that is told to throw': `
      export async function nameOf(users, id) {
        return (await users.findByPk(id, { rejectOnEmpty: true })).name;
      }`,
    'a pattern that matches any text': `
      export const indent = (line) => line.match(/^ */)[0];`,
    'the first piece of a split': `
      export const userOf = (email) => email.split('@')[0].toLowerCase();`,
    'the last piece of a split': `
      export const extensionOf = (name) => name.split('.').pop().toLowerCase();`,
    'a preceding includes': `
      export const domainOf = (email) => (email.includes('@') ? email.split('@')[1].toLowerCase() : '');`,
    'a preceding length test': `
      export function domainOf(email) {
        const parts = email.split('@');
        if (parts.length !== 2) return '';
        return parts[1].toLowerCase();
      }`,
    'a preceding some': `
      export function priceOf(plans, id) {
        if (!plans.some((plan) => plan.id === id)) return 0;
        return plans.find((plan) => plan.id === id).price;
      }`,
    'a constant table': `
      const PLANS = [{ id: 'free', price: 0 }, { id: 'pro', price: 9 }];
      export const freePrice = PLANS.find((plan) => plan.id === 'free').price;`,
    'the find of a query builder or jQuery': `
      export const recent = (posts, page) => [posts.find({ draft: false }).limit(10), page.find('.title').text()];`,
    'empty results that are filtered out': `
      export function names(rows) {
        return rows
          .map((row) => (row.active ? { name: row.name } : null))
          .filter(Boolean)
          .map((user) => user.name);
      }`,
  },
  unproven: {
    'a key that the program supplies': `
      import { PrismaClient } from '@prisma/client';
      const db = new PrismaClient();
      export async function currencyOf(event) {
        const shop = await db.shop.findUnique({ where: { id: event.shop.id } });
        return shop.currency;
      }`,
    'a search that only its name suggests': `
      export async function nameOf(users, id) {
        const user = await users.findOne({ id });
        return user.name;
      }`,
    'a function that may assert': {
      'main.ts': `
      import { allow } from 'policies';
      export async function nameOf(users: Users, id: string) {
        const user = await users.findOne({ id });
        allow('read', user);
        return user.name;
      }`,
    },
  },
});
