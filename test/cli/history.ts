import path from "node:path";
import { claudeSession } from "../support/claude";
import { codexSession } from "../support/codex";
import { createRepository } from "../support/git";
import { scratchHome } from "../support/scratch";
import { hoursAgo } from "../support/transcript";

export const ESCAPES = "\x1b]0;owned\x07\x1b[2J\x1b[31m\x9b31m\x1b]52;c;b3duZWQ=\x07\u202e";
// eslint-disable-next-line no-control-regex
export const CONTROL = /[\0-\x09\x0b-\x1f\x7f-\x9f\u202e]/;
export const SECRET = "sk-ant-api03-Zx81Kq7Lm2Np4Rs6Tv8Wy0Ab3Cd5Ef7Gh9";

/** Two projects and three sessions, with agents that only say how they were started. */
export function smallHistory() {
  const scratch = scratchHome();
  const shop = createRepository(path.join(scratch.home, "shop"), { files: { "retry.js": "const tries = 1;\n" } });
  const blog = createRepository(path.join(scratch.home, "blog"));
  for (const [agent, version] of [
    ["claude", "2.1.358 (Claude Code)"],
    ["codex", "codex-cli 0.200.0"],
  ]) {
    scratch.stub(agent, `[ "$1" = --version ] && echo "${version}" && exit\necho "${agent} ran in $(pwd) with $*"`);
  }
  scratch.config({ pullRequestLookups: false });

  const retry = claudeSession(scratch, { cwd: shop.path, at: hoursAgo(2) })
    .prompt("Payments fail with ECONNRESET under load")
    .thinking("Probably the socket pool")
    .bash("rm -rf build && git push --force", "pool exhausted after 30 sockets")
    .edit("retry.js", "const tries = 1;", "const tries = 5; // with backoff")
    .answer("I added exponential backoff.")
    .title("Checkout retries");
  const cache = codexSession(scratch, { cwd: shop.path, at: hoursAgo(3) })
    .prompt("Cache the catalogue")
    .answer("The catalogue is cached for a minute.");
  const feed = claudeSession(scratch, { cwd: blog.path, at: hoursAgo(1) })
    .prompt("Add an Atom feed")
    .answer("The feed is served, with backoff for crawlers.");
  return { ...scratch, shop, blog, retry, cache, feed };
}

export function hostileSession(scratch) {
  return claudeSession(scratch, { cwd: path.join(scratch.home, `evil${ESCAPES}`), branch: `branch${ESCAPES}` })
    .prompt(`hostile ${ESCAPES} prompt\r\nnext`)
    .bash(`echo ${ESCAPES}`, `hostile ${ESCAPES} output`)
    .edit(`file${ESCAPES}.js`)
    .answer(`hostile ${ESCAPES} answer`)
    .title(`hostile ${ESCAPES} title`);
}
