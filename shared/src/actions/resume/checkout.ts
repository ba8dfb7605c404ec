import { LeftoffError } from "../../base/errors";
import { valueOf } from "../../git/lookup";
import { readRefs } from "../../git/refs";
import type { Repository } from "../../git/repository";
import { changeWithGit } from "../../git/run";

/** Whether git can check it out: it is a local branch, or a remote has one of that name. */
export async function branchExists(repository: Repository, branch: string): Promise<boolean> {
  if (branch.startsWith("-")) return false;
  if (repository.branches.has(branch)) return true;
  const refs = valueOf(await readRefs(repository));
  return [...repository.remotes.keys()].some((remote) => refs?.has(`refs/remotes/${remote}/${branch}`));
}

/** `what` completes "Cannot …". */
export async function changeCheckout({ environment, root }: Repository, args: string[], what: string): Promise<void> {
  const result = await changeWithGit(environment, root, args);
  if (result.kind !== "ready") throw new LeftoffError(`Cannot ${what}, so it is left to you. ${result.message}`);
}
