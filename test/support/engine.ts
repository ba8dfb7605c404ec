import { buildSync } from "esbuild";
import path from "node:path";
import { openEngine } from "@leftoff/shared";
import { ROOT, scratchFolder } from "./scratch";

let bundled;

export function helperScript() {
  if (bundled) return bundled;
  const outfile = path.join(scratchFolder(), "helper.cjs");
  const sqlite = require.resolve("@photostructure/sqlite");
  buildSync({
    entryPoints: [path.join(ROOT, "shared/src/helper.ts")],
    outfile,
    bundle: true,
    platform: "node",
    supported: { "dynamic-import": false },
    alias: { "@photostructure/sqlite": sqlite },
    external: [sqlite],
  });
  return (bundled = outfile);
}

const opened = [];
afterAll(() => Promise.all(opened.splice(0).map((engine) => engine.close())));

/** The real engine on a scratch home, with its index up to date. It is closed after the file's last test. */
export async function indexedEngine({ env }) {
  const engine = openEngine({ env, helperScript: helperScript() });
  opened.push(engine);
  await engine.refresh({ mode: "wait" });
  return engine;
}
