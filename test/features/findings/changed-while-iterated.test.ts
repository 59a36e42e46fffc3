import { testCases } from './cases';

testCases('changed-while-iterated', {
  firm: {
    'splice in forEach': `
      export function prune(jobs) {
        jobs.forEach((job, index) => {
          if (job.done) jobs.splice(index, 1); // !
        });
      }`,
    'splice in a counting loop': `
      export function prune(jobs) {
        for (let i = 0; i < jobs.length; i++) {
          if (jobs[i].done) jobs.splice(i, 1); // !
        }
      }`,
    'splice in for-of': `
      export class Room {
        dropIdle() {
          for (const member of this.members) {
            if (member.idle) this.members.splice(this.members.indexOf(member), 1); // !
          }
        }
      }`,
  },
  harmless: {
    'a removal after the callback has waited': `
      export function drain(queue, send) {
        queue.forEach(async (job) => {
          await send(job);
          queue.splice(queue.indexOf(job), 1);
        });
      }`,
    'cutting off the tail': `
      export function trim(words, other) {
        for (let i = 0; i < words.length; i++) if (!other.includes(words[i])) words.splice(i, words.length - i);
      }`,
    'removing the element that comes next': `
      export function merge(rows) {
        rows.forEach((row, i) => {
          if (row.continued) rows.splice(i + 1, 1);
        });
      }`,
    "another index with the counter's name": `
      export function pair(fresh, old) {
        for (let i = 0; i < fresh.length; i++) {
          const item = fresh[i];
          if (item.key) {
            const i = old.indexOf(item);
            item.previous = old[i];
            old.splice(i, 1);
          }
        }
      }`,
    'a loop that runs backwards': `
      export function prune(jobs) {
        for (let i = jobs.length - 1; i >= 0; i--) if (jobs[i].done) jobs.splice(i, 1);
      }`,
    'an index that is stepped back': `
      export function prune(jobs) {
        for (let i = 0; i < jobs.length; i++) if (jobs[i].done) jobs.splice(i--, 1);
      }`,
    'a loop that stops after one removal': `
      export function remove(jobs, id) {
        for (let i = 0; i < jobs.length; i++) {
          if (jobs[i].id === id) {
            jobs.splice(i, 1);
            break;
          }
        }
      }`,
    'a loop over a copy': `
      export function prune(jobs) {
        for (const job of [...jobs]) if (job.done) jobs.splice(jobs.indexOf(job), 1);
      }`,
    'an element that is replaced': `
      export function retry(jobs) {
        jobs.forEach((job, index) => jobs.splice(index, 1, job.again()));
      }`,
    'deleting from a set': `
      export function prune(jobs) {
        for (const job of jobs) if (job.done) jobs.delete(job);
      }`,
  },
  unproven: {
    'removing the one element with an id': `
      export function remove(jobs, id) {
        for (let i = 0; i < jobs.length; i++) if (jobs[i].id === id) jobs.splice(i, 1);
      }`,
  },
});
