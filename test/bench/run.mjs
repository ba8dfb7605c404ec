import { buildSync } from "esbuild";
import { spawnSync } from "node:child_process";
import path from "node:path";

// Two folders below the root, as test/support is, so that the bundle finds the root in the same way.
const outdir = path.resolve(import.meta.dirname, "../../node_modules/.bench");
buildSync({
  entryPoints: ["main.ts", "browse.ts"].map((name) => path.join(import.meta.dirname, name)),
  outdir,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  external: ["@photostructure/sqlite", "esbuild"],
});
process.exitCode =
  spawnSync(process.execPath, [path.join(outdir, "main.cjs"), ...process.argv.slice(2)], { stdio: "inherit" }).status ??
  1;
