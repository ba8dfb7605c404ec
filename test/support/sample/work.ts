import fs from "node:fs";
import type { ClaudeSession } from "../claude";
import type { CodexSession } from "../codex";
import type { stubGh } from "../gh";
import type { Checkout } from "../git";

export interface Place {
  home: string;
  folder: string;
  gh: ReturnType<typeof stubGh>;
}

/** Does each thing both in the transcript and in the checkout, so that git agrees with what the agent says. */
export function workIn(checkout: Checkout, session: ClaudeSession | CodexSession) {
  const contentOf = (file: string) => fs.readFileSync(checkout.file(file), "utf8");
  return {
    read: (file: string) => session.read(file, contentOf(file)),
    edit(file: string, before: string, after: string) {
      checkout.write({ [file]: contentOf(file).replace(before, () => after) });
      session.edit(file, before, after);
    },
    write(file: string, content: string) {
      checkout.write({ [file]: content });
      session.write(file, content);
    },
    commit(subject: string) {
      const sha = checkout.commit(subject, {}, fs.statSync(session.file).mtime);
      session.commit(sha.slice(0, 7), subject, checkout.git("branch", "--show-current"));
    },
    push() {
      checkout.push();
      session.bash("git push -u origin HEAD");
    },
  };
}
