import { quote, shellOf } from "../base/shell";
import { printable } from "../base/text";
import { isMainLine, type Repository } from "../git/repository";

/**
 * A line for the user to run, which removes a finished branch and its worktree. Nothing in it is forced, so git
 * refuses whatever would lose work.
 */
export function cleanUpCommand(repository: Repository, branch: string): string | undefined {
  const { environment, defaultBranch, worktrees, mainRoot } = repository;
  const worktree = worktrees.find((entry) => entry.branch === branch);
  if (isMainLine(repository, branch) || worktree?.locked) return undefined;

  const steps = [["branch", "-d", "--", branch]];
  if (worktree?.path === mainRoot) {
    if (!defaultBranch) return undefined;
    steps.unshift(["switch", "--", defaultBranch.name]);
  } else if (worktree) {
    steps.unshift(["worktree", "remove", worktree.path]);
  }

  const shell = shellOf(environment);
  const commands = steps.map((step) => `git -C ${[mainRoot, ...step].map((word) => quote(word, shell)).join(" ")}`);
  const line = commands.reduce((first, next) =>
    shell === "powershell" ? `${first}; if ($?) { ${next} }` : `${first} && ${next}`,
  );
  // A control character in a folder's name would act on the terminal that the line is pasted into.
  return printable(line) === line && !/[\t\n]/.test(line) ? line : undefined;
}
