import { testCases } from './cases';

testCases('optional-or-late-field', {
  leads: {
    'a cache that is read only if there is one, and that a sibling guards': `
      export class Bridge {
        constructor() { this.cached = undefined; }
        load(store) { if (store.exists) this.cached = store.read(); }
        count() { return this.cached ? this.cached.length : 0; }
        restore() { return this.cached.filter(Boolean); } // !
      }`,
    'a field that is set conditionally, and that a sibling guards': `
      export class Reporter {
        constructor(name) { this.name = name; }
        start(options, open) {
          if (options.file) this.stream = open(options.file);
        }
        write(line) {
          if (this.stream) this.stream.write(line);
        }
        stop() {
          this.stream.end(); // !
        }
      }`,
  },
  harmless: {
    'injected fields': {
      'users.ts': `
        import { Inject } from 'di';
        export class Users {
          @Inject() private db: any;
          constructor(private readonly log: any) {}
          all() { this.log.info('all'); return this.db.all(); }
        }`,
    },
    'a definite assignment': {
      'player.ts': `
        export class Player {
          private audio!: HTMLAudioElement;
          load(url: string) { this.audio = new Audio(url); }
          pause() { this.audio.pause(); }
        }`,
    },
    'a private helper whose callers all guard': {
      'link.ts': `
        export class Link {
          private socket?: WebSocket;
          open(url: string) { this.socket = new WebSocket(url); }
          send(text: string) {
            if (this.socket) this.write(text);
          }
          private write(text: string) { this.socket.send(text); }
        }`,
    },
    'a field that the constructor sets through a helper': `
      export class Queue {
        constructor() { this.reset(); }
        reset() { this.items = []; }
        add(item) { this.items.push(item); }
      }`,
    'a field that is made on demand': `
      export class Store {
        ensure(open) {
          if (!this.db) this.db = open();
        }
        read(open, key) {
          this.ensure(open);
          return this.db.get(key);
        }
      }`,
  },
  unproven: {
    'a field that is made on demand and tested only before its release': `
      export class Shadow {
        constructor() { this.map = null; }
        setUp(soft) { if (soft) this.map = new Map(); }
        blur() { return this.map.size; }
        dispose() { if (this.map !== null) this.map.clear(); }
      }`,
    'a getter that stands for the test': `
      export class Link {
        constructor() { this.socket = null; }
        get connected() { return this.socket !== null; }
        open(socket) { this.socket = socket; }
        close() { if (this.socket) this.socket.end(); this.socket = null; }
        send(text) {
          if (!this.connected) return;
          this.socket.write(text);
        }
      }`,
  },
});
