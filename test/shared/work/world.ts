import path from "node:path";
import { claudeSession } from "../../support/claude";
import { indexedEngine } from "../../support/engine";
import { createRepository } from "../../support/git";
import { scratchHome } from "../../support/scratch";

/** A scratch home with the repository `shop`. Pull request lookups are off unless `lookups` is set. */
export function world({ lookups = false } = {}) {
  const home = scratchHome();
  home.config({ pullRequestLookups: lookups });
  const repository = (name, options = {}) => createRepository(path.join(home.home, "code", name), options);
  const shop = repository("shop");
  return {
    home,
    shop,
    repository,
    /** A finished exchange in a checkout, on its current branch. */
    session(checkout = shop, title = "Fix the retry", options = {}) {
      const branch = checkout.git("branch", "--show-current") || "HEAD";
      return claudeSession(home, { cwd: checkout.path, branch, ...options })
        .prompt(title)
        .answer("Done.");
    },
    engine: () => indexedEngine(home),
  };
}

export const on = ({ id }, agent = "claude") => ({ session: { agent, id } });

export const rowOf = (work, { id }) => work.items.find((item) => item.sessionId === id);
