import { describeMachine, machineNotices } from "@leftoff/shared";
import type { Engine, EngineOptions, Machine, MachineSource } from "@leftoff/shared";
import type { Command } from "commander";
import { absolutePath } from "../terminal/input";
import { table } from "../terminal/line";
import { EXIT, printJson, printLines, warn } from "../terminal/output";
import { bold, dim } from "../terminal/style";
import { withEngine } from "../with-engine";
import { examples, JSON_OPTION, type JsonOption } from "./parsing";
import { refresh } from "./with-index";

const NONE = "There are no other machines. Add one: leftoff machines add NAME --ssh HOST";

async function print(machines: Machine[], { json }: JsonOption): Promise<void> {
  if (json) await printJson({ machines });
  else if (machines.length === 0) warn(NONE);
  else {
    const rows = machines.map((each) => [
      [bold(each.name)],
      [dim(each.ssh ?? each.folder ?? "")],
      [describeMachine(each)],
    ]);
    await printLines(table(rows));
  }
  for (const machine of machines) machineNotices(machine).forEach((notice) => warn(`${machine.name}: ${notice}`));
}

export function addMachinesCommand(program: Command, engineOptions: EngineOptions): void {
  const sync = (
    name: string | undefined,
    options: JsonOption,
    work: (engine: Engine) => Promise<Machine[]>,
  ): Promise<void> =>
    withEngine(engineOptions, async (engine) => {
      if (process.stderr.isTTY) warn("Syncing. It is safe to stop: the next sync goes on from there.");
      const all = await work(engine);
      const synced = all.filter((machine) => !name || machine.name.toLowerCase() === name.toLowerCase());
      if (synced.some(({ problem }) => problem)) process.exitCode = EXIT.error;
      await print(all, options);
    });

  const machines = program
    .command("machines")
    .description("search your other machines too")
    .addHelpText(
      "after",
      examples({
        "machines add build --ssh me@build.example.com": "mirror its histories over ssh",
        "machines add desk --folder ~/Sync/desk": "read a copy of its home folder",
        "search retry machine:build": "only that machine's sessions",
      }),
    );
  machines
    .command("list", { isDefault: true })
    .description("show each machine, and when it was last seen")
    .option(...JSON_OPTION)
    .action((options: JsonOption) =>
      withEngine(engineOptions, async (engine) => {
        await refresh(engine);
        const all = await engine.machines();
        if (all.length === 0) process.exitCode = EXIT.none;
        await print(all, options);
      }),
    );
  machines
    .command("add")
    .description("add a machine, and sync it")
    .argument("<name>", "what rows and the machine: filter call it")
    .option("--ssh <host>", "a host that ssh reaches without a password")
    .option("--folder <dir>", "a copy of its home folder that something else keeps in sync", absolutePath)
    .option(...JSON_OPTION)
    .action((name: string, { ssh, folder, json }: MachineSource & JsonOption) =>
      sync(name, { json }, (engine) => engine.addMachine({ name, ssh, folder })),
    );
  machines
    .command("sync")
    .description("fetch what is new now")
    .argument("[name]", "only this machine")
    .option(...JSON_OPTION)
    .action((name: string | undefined, options: JsonOption) =>
      sync(name, options, (engine) => engine.syncMachines({ name })),
    );
  machines
    .command("remove")
    .description("stop searching a machine, and delete its mirror")
    .argument("<name>")
    .option(...JSON_OPTION)
    .action((name: string, options: JsonOption) =>
      withEngine(engineOptions, async (engine) => {
        const left = await engine.removeMachine({ name });
        await (options.json ? printJson({ machines: left }) : printLines([[`Removed ${name}.`]]));
      }),
    );
}
