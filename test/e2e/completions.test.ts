import { smallHistory } from "../cli/history";
import { installCommand, leftoff } from "../support/cli";
import { ctrl, openTerminal } from "../support/terminal";

const SHELLS = {
  bash: [["--norc"], 'eval "$(leftoff completions bash)"'],
  zsh: [["--no-rcs"], 'autoload -U compinit; compinit -u; eval "$(leftoff completions zsh)"'],
  fish: [["--no-config"], "set fish_autosuggestion_enabled 0; leftoff completions fish | source"],
};

test.each(Object.keys(SHELLS))("%s completes commands, flags, values, ids, tags and paths", async (shell) => {
  const history = smallHistory();
  installCommand(history);
  leftoff(history, ["tag", history.retry.id, "billing"]);
  const [args, setUp] = SHELLS[shell];
  const terminal = openTerminal(history, shell, args, { cols: 160 });
  terminal.type(`${setUp}; echo set'' up\r`);
  await terminal.shows("set up");

  const id = history.retry.id.slice(0, 8);
  const completions = {
    hando: "handover",
    "search retry --reg": "search retry --regex",
    "list --sort tit": "list --sort title",
    [`resume ${id.slice(0, 5)}`]: `resume ${id}`,
    [`untag ${id} bil`]: `untag ${id} billing`,
    [`continue ${id} --in-agent code`]: `continue ${id} --in-agent codex`,
    [`resume ${id} --in sho`]: `resume ${id} --in shop/`,
    "blame shop/ret": "blame shop/retry.js",
  };
  for (const [typed, completed] of Object.entries(completions)) {
    terminal.type(`${ctrl("u")}leftoff ${typed}\t`);
    await terminal.shows(`leftoff ${completed}`);
  }
});
