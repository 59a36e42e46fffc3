import fs from 'node:fs';
import { badArgument, InputError } from '../base/errors';
import { readText } from '../base/read-text';
import type { Git } from './git';

export const OBJECT_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

export interface Base {
  /** As it was asked for. */
  ref: string;
  /** Undefined in a repository with no commits, where every file is new. */
  commit?: string;
}

export interface Branches {
  /** Local, then remote, each with the most recently changed first. */
  names: string[];
  current?: string;
  defaultBranch?: string;
}

const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** Undefined if the name stands for no commit. */
export async function commitOf(git: Git, ref: string): Promise<string | undefined> {
  const { stdout, failure, status } = await git.attempt('rev-parse', ['--verify', '--quiet', `${ref}^{commit}`]);
  const id = stdout.toString().trim();
  if (failure === undefined || status === 1) return OBJECT_ID.test(id) ? id : undefined;
  // Some names, such as a missing `@{upstream}`, are fatal to git. So is a repository that it cannot read.
  if (ref === 'HEAD') throw git.error(failure);
  return undefined;
}

export const isShallow = (git: Git): boolean => fs.existsSync(git.sharedFile('shallow'));

/** The merge, rebase or the like that has stopped half-way. */
export function unfinishedOperation(git: Git): string | undefined {
  return Object.entries(UNFINISHED).find(([file]) => fs.existsSync(git.ownFile(file)))?.[1];
}

export async function branchesOf(git: Git): Promise<Branches> {
  const format = '--format=%(refname)%00%(symref)%00%(HEAD)';
  const output = await git.read('for-each-ref', [format, '--sort=-committerdate', 'refs/heads', 'refs/remotes']);
  const rows = output.toString().split('\n').filter(Boolean);
  const refs = rows.map((row) => row.split('\0')).map(([ref = '', target = '', mark]) => ({ ref, target, mark }));
  const short = (ref: string): string => ref.replace(/^refs\/\w+\//, '');
  const under = (folder: string): string[] =>
    refs.filter(({ ref, target }) => !target && ref.startsWith(folder)).map(({ ref }) => short(ref));
  const names = [...under('refs/heads/'), ...under('refs/remotes/')];
  const current = refs.find(({ mark }) => mark === '*');
  const remote = short(refs.find(({ ref }) => ref === 'refs/remotes/origin/HEAD')?.target ?? '');
  const usual = ['main', 'master', 'trunk', 'develop'];
  const candidates = [remote, ...usual, ...usual.map((name) => `origin/${name}`)];
  return {
    names,
    current: current && short(current.ref),
    defaultBranch: candidates.find((name) => names.includes(name)),
  };
}

async function unknownRef(git: Git, ref: string): Promise<InputError> {
  const { names, defaultBranch = names[0] } = await branchesOf(git);
  const remote = names.find((name) => name.endsWith(`/${ref}`));
  const cause = `${JSON.stringify(ref)} is not a branch, tag or commit of this repository.`;
  if (remote) return badArgument('base', `${cause} Did you mean ${remote}?`);
  if (isShallow(git)) return badArgument('base', cause, 'this clone is shallow: fetch that branch or commit first');
  return badArgument('base', cause, { give: `one that exists, such as ${defaultBranch ?? 'HEAD'}` });
}

/** The commit to compare with. A branch means the point where `HEAD` left it, so that its later work is not blamed on us. */
export async function resolveBase(git: Git, ref: string): Promise<Base> {
  if (ref.startsWith('-'))
    throw badArgument('base', `${JSON.stringify(ref)} looks like an option.`, { give: 'a branch, a tag or a commit' });
  if (/^\s*$|\p{Cc}|\.\./u.test(ref))
    throw badArgument('base', `${JSON.stringify(ref)} does not name one commit.`, {
      give: 'a branch, a tag or a commit',
    });
  const head = await commitOf(git, 'HEAD');
  if (ref === 'HEAD') return { ref, commit: head };
  const commit = await commitOf(git, ref);
  if (!commit) throw await unknownRef(git, ref);
  const fullName = (await git.attempt('rev-parse', ['--symbolic-full-name', ref])).stdout.toString();
  if (!head || !/^refs\/(?:heads|remotes)\//.test(fullName)) return { ref, commit };
  // During a merge the work tree descends from both sides.
  const merging = (readText(git.ownFile('MERGE_HEAD')).text ?? '').split('\n').filter((id) => OBJECT_ID.test(id));
  const fork = (await git.attempt('merge-base', [commit, head, ...merging])).stdout.toString().trim();
  if (OBJECT_ID.test(fork)) return { ref, commit: fork };
  const wayOut = isShallow(git)
    ? 'this clone is shallow: fetch more history (git fetch --unshallow)'
    : { give: 'a branch that HEAD grew from' };
  throw badArgument('base', `${ref} and HEAD have no commit in common here.`, wayOut, { give: 'a commit id' });
}
