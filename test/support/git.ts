import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_AUTHOR_NAME: "dev",
  GIT_AUTHOR_EMAIL: "dev@example.com",
  GIT_COMMITTER_NAME: "dev",
  GIT_COMMITTER_EMAIL: "dev@example.com",
};

/** Real git, with none of this machine's settings. */
export function git(folder: string, args: string[], env = {}) {
  return execFileSync("git", args, { cwd: folder, env: { ...ENV, ...env }, encoding: "utf8", stdio: "pipe" }).trim();
}

type Files = Record<string, string>;

/** A main checkout or a worktree. */
export class Checkout {
  private commits = 0;

  constructor(
    readonly path: string,
    /** The bare repository behind `origin`. */
    readonly remote?: string,
  ) {}

  git(...args: string[]) {
    return git(this.path, args);
  }

  file(name: string) {
    return path.join(this.path, name);
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.file(name)), { recursive: true });
      fs.writeFileSync(this.file(name), content);
    }
    return this;
  }

  /** Commits everything and returns the sha. Without `files`, it adds a file of its own. */
  commit(subject: string, files?: Files, at?: Date | string | number) {
    this.write(files ?? { [`${path.basename(this.path)}-${++this.commits}.txt`]: `${subject}\n` });
    this.git("add", "--all");
    const date = at === undefined ? undefined : new Date(at).toISOString();
    const dates = { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    git(this.path, ["commit", "--quiet", "--allow-empty", "--message", subject], dates);
    return this.head();
  }

  head() {
    return this.git("rev-parse", "HEAD");
  }

  /** Creates the branch and switches to it. */
  branch(name: string) {
    this.git("switch", "--quiet", "--create", name);
    return this;
  }

  switch(name: string) {
    this.git("switch", "--quiet", name);
    return this;
  }

  push() {
    this.git("push", "--quiet", "--set-upstream", "origin", "HEAD");
    return this;
  }

  /** Merges into the current branch and pushes it. */
  merge(branch: string, { squash = false } = {}) {
    this.git("merge", "--quiet", ...(squash ? ["--squash"] : ["--no-ff", "--no-commit"]), branch);
    this.commit(`Merge ${branch}`, {});
    return this.remote ? this.push() : this;
  }

  deleteRemoteBranch(branch: string) {
    this.git("push", "--quiet", "origin", "--delete", branch);
    return this;
  }

  /** A worktree on a new branch, by default beside this checkout. */
  worktree(branch: string, folder = `${this.path}-${branch.replaceAll("/", "-")}`) {
    this.git("worktree", "add", "--quiet", "-b", branch, folder);
    return new Checkout(folder, this.remote);
  }

  /** Gives `origin` the address of `owner/name` on GitHub. Pushes still go to the bare repository. */
  hostedAt(slug: string) {
    this.git("remote", "set-url", "origin", `https://github.com/${slug}.git`);
    this.git("remote", "set-url", "--push", "origin", this.remote!);
    return this;
  }
}

/** A repository on `main` with one commit, pushed to a bare remote under `.remotes` beside it unless `remote` is false. */
export function createRepository(
  folder: string,
  {
    remote = true,
    files = { "README.md": "# Read me\n" } as Files,
    at = undefined as Date | string | number | undefined,
  } = {},
) {
  const bare = remote ? path.join(path.dirname(folder), ".remotes", `${path.basename(folder)}.git`) : undefined;
  const checkout = new Checkout(folder, bare);
  fs.mkdirSync(folder, { recursive: true });
  checkout.git("init", "--quiet", "--initial-branch=main");
  checkout.commit("Start the project", files, at);
  if (!bare) return checkout;
  checkout.git("init", "--quiet", "--bare", "--initial-branch=main", bare);
  checkout.git("remote", "add", "origin", bare);
  checkout.push().git("remote", "set-head", "origin", "main");
  return checkout;
}
