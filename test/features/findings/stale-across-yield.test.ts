import { testCases } from './cases';

testCases('stale-across-yield', {
  leads: {
    'an entry tested with has': `
      export class Rooms {
        constructor() { this.rooms = new Map(); }
        close(id) { this.rooms.delete(id); }
        async join(id, user) {
          if (!this.rooms.has(id)) return;
          await user.load();
          this.rooms.get(id).add(user); // !
        }
      }`,
    'a field that a listener may clear during an emit': `
      import { EventEmitter } from 'node:events';
      export class Link extends EventEmitter {
        open(socket) { this.socket = socket; }
        close() { this.socket = null; }
        send(text) {
          if (!this.socket) return;
          this.emit('sending', text);
          this.socket.write(text); // !
        }
      }`,
    'a connection that two callers both open': `
      let client;
      export async function connection(driver) {
        if (!client) client = await driver.connect(); // !
        return client;
      }`,
  },
  harmless: {
    'an entry kept in a local': `
      export class Rooms {
        close(id) { this.rooms.delete(id); }
        async join(id, user) {
          const room = this.rooms.get(id);
          if (!room) return;
          await user.load();
          room.add(user);
        }
      }`,
    'a test that is repeated': `
      export class Link {
        close() { this.socket = null; }
        async send(body) {
          if (!this.socket) return;
          const text = await body.text();
          if (this.socket) this.socket.write(text);
        }
      }`,
    'a field that nothing clears': `
      export class Link {
        open(socket) { this.socket = socket; }
        async send(body) {
          if (!this.socket) return;
          const text = await body.text();
          this.socket.write(text);
        }
      }`,
    'a promise that is stored': `
      let client;
      export async function connection(driver) {
        if (!client) client = driver.connect();
        return await client;
      }`,
  },
});
