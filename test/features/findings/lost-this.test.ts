import { testCases } from './cases';

testCases('lost-this', {
  firm: {
    'a plain function given to forEach': `
      export class Totals {
        constructor() { this.sum = 0; }
        add(rows) {
          rows.forEach(function (row) {
            this.sum += row.size; // !
          });
        }
      }`,
    'a plain function given to then': `
      export class Profile {
        constructor() { this.user = null; }
        load(api) {
          return api.user().then(function (user) {
            this.user = user; // !
          });
        }
      }`,
    'a method given to map': `
      export class Prices {
        constructor(rate) { this.rate = rate; }
        convert(amount) { return amount * this.rate; }
        all(amounts) {
          return amounts.map(this.convert); // !
        }
      }`,
    'a method given to a timer': `
      export class Clock {
        constructor(view) { this.view = view; }
        tick() { this.view.draw(); }
        start() {
          return setInterval(this.tick, 1000); // !
        }
      }`,
  },
  unproven: {
    'a method of a class whose base may bind it': `
      import { Task } from 'tasks';
      export class Poll extends Task {
        start() { setTimeout(this.check, 10); }
        check() { return this.state.done; }
      }`,
  },
  harmless: {
    'a this argument, and bind': `
      export class Totals {
        add(rows) {
          rows.forEach(function (row) { this.sum += row.size; }, this);
          rows.forEach(function (row) { this.sum += row.tax; }.bind(this));
        }
      }`,
    'a method that the constructor binds': `
      export class Clock {
        constructor(view) {
          this.view = view;
          this.tick = this.tick.bind(this);
        }
        tick() { this.view.draw(); }
        start() { return setInterval(this.tick, 1000); }
      }`,
    'a method that does not use this': `
      export class Prices {
        round(amount) { return Math.round(amount); }
        all(amounts) { return amounts.map(this.round); }
      }`,
    'a library that sets this': `
      import $ from 'jquery';
      export class Form {
        values() {
          return $('input').map(function () { return this.value; });
        }
      }`,
    'methods that a helper binds': `
      import autoBind from 'auto-bind';
      export class Clock {
        constructor(view) {
          this.view = view;
          autoBind(this);
        }
        tick() { this.view.draw(); }
        start() { return setInterval(this.tick, 1000); }
      }`,
    'a decorator that binds': {
      'clock.ts': `
        import { bound } from 'decorators';
        export class Clock {
          view = { draw() {} };
          @bound tick() { this.view.draw(); }
          start() { return setInterval(this.tick, 1000); }
        }`,
    },
  },
});
