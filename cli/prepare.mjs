// npm runs this after `npm ci`, before `npm pack`, and in its own clone when installing from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "..");
const { env } = process;

// For a global install from git, npm leaves out the build's dependencies.
if (!existsSync(path.join(root, "node_modules", "rolldown"))) {
  // Without --install-links it would go on to link the command to its clone, and then delete the clone.
  if (env.npm_config_install_links !== "true") {
    console.error("Leftoff is built from source. In a clone, run npm ci first. From a git URL, add --install-links.");
    process.exit(1);
  }
  const flags = ["--global=false", "--install-links=false", "--include=dev", "--ignore-scripts", "--no-audit"];
  execFileSync(process.execPath, [env.npm_execpath, "ci", `--prefix=${root}`, ...flags], { stdio: "inherit" });
}
execFileSync(process.execPath, [path.join(root, "cli", "build.mjs")], { stdio: "inherit" });
