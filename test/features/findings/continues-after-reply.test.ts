import { testCases } from './cases';

testCases('continues-after-reply', {
  firm: {
    'a refusal in a `catch`, and then `next`': `
      import express from 'express';
      express().use((req, res, next) => {
        try {
          if (!req.headers.token) return res.sendStatus(401);
          req.user = JSON.parse(req.headers.token);
        } catch {
          res.sendStatus(403); // !
        }
        next();
      });`,
    'a redirect, and then the next handler': `
      import express from 'express';
      express().use((a, b, onward) => {
        if (!a.user) b.redirect('/login'); // !
        onward();
      });`,
    'a 400 without a return': `
      export function create(req, res) {
        if (!req.body.name) {
          res.status(400).json({ error: 'name is required' }); // !
        }
        res.json({ ok: true });
      }`,
    'an error passed to the callback, and then a result': `
      export function read(store, key, callback) {
        store.get(key, (err, value) => {
          if (err) callback(err); // !
          callback(null, value);
        });
      }`,
    'a catch block that replies and carries on': `
      export async function remove(req, res, db) {
        try {
          await db.remove(req.params.id);
        } catch (error) {
          res.sendStatus(500); // !
        }
        res.sendStatus(204);
      }`,
  },
  harmless: {
    'a `next` after branches that have all replied': `
      import express from 'express';
      express().get('/a', (req, res, next) => {
        try {
          res.json(JSON.parse(req.params.text));
        } catch {
          res.json({ ok: false });
        }
        next();
      });
      express().get('/b', (req, res, next) => {
        if (req.query.short) res.json({});
        else res.json({ long: true });
        next();
      });`,
    'a reply with `next` right after it': `
      import express from 'express';
      express().get('/', (req, res, next) => {
        if (req.query.short) {
          res.json({});
          next();
          return;
        }
        res.json({ long: true });
      });`,
    'middleware that goes on after its reply': `
      export function send(req, res, next) {
        res.status(200).json(req.result);
        next();
      }`,
    'a reply that is returned': `
      export function create(req, res) {
        if (!req.body.name) return res.status(400).json({ error: 'name is required' });
        res.json({ ok: true });
      }`,
    'a status that is only set': `
      export function show(req, res) {
        if (req.stale) res.status(203);
        res.json({ ok: true });
      }`,
    'a visitor that is called many times': `
      export function walk(node, callback) {
        if (node.left) callback(node.left);
        callback(node);
      }`,
    'a reply, and then end': `
      export function show(req, res) {
        if (req.query.ping) res.send('pong');
        res.end();
      }`,
  },
  unproven: {
    'a test of headersSent': `
      export function finish(req, res) {
        if (req.timedOut) res.sendStatus(503);
        if (!res.headersSent) res.json({ ok: true });
      }`,
    'opposite conditions': `
      export function read(store, key, callback) {
        store.get(key, (err, value) => {
          if (err) callback(err);
          if (!err) callback(null, value);
        });
      }`,
  },
});
