import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Outside the repository, and shared by all runs on this machine. */
const CACHE = process.env.LEFTOFF_TEST_AGENTS ?? path.join(os.tmpdir(), "leftoff-test-agents");

/** Installs this exact version from npm once, and returns the path of its executable. */
export function installed({ npmPackage, version, program }) {
  const folder = path.join(CACHE, `${npmPackage.replace(/\W+/g, "-")}-${version}`.replace(/^-/, ""));
  const done = path.join(folder, "installed");
  if (!fs.existsSync(done)) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ dependencies: { [npmPackage]: version } }));
    execFileSync("npm", ["install", "--no-audit", "--no-fund"], { cwd: folder, stdio: "pipe", timeout: 280_000 });
    fs.writeFileSync(done, "");
  }
  return path.join(folder, "node_modules", ".bin", program);
}
