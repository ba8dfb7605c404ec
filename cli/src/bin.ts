#!/usr/bin/env node
// A search takes less time than loading its code as ES modules does. So the plain commands are one CommonJS script,
// run from V8's code cache (Node 20 has none of its own), and only the picker and the MCP server are modules.
import type * as Main from "./main";

/** Set by the build. The name changes with the content, and so does that of its cache. */
declare const MAIN_SCRIPT: string;

// An import of these would load all that they export, streams included.
const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");
const { createRequire } = process.getBuiltinModule("node:module");
const { Script } = process.getBuiltinModule("node:vm");

const args = process.argv.slice(2);
const filename = path.join(import.meta.dirname, MAIN_SCRIPT);
const cacheFile = `${filename}.${process.version}-${process.arch}.cache`;
const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
const source = `(function (module, require, __filename) {${fs.readFileSync(filename, "utf8")}\n})`;
const script = new Script(source, { filename, cachedData });

const loaded = { exports: {} as typeof Main };
script.runInThisContext()(loaded, createRequire(filename), filename);
await loaded.exports.main(args, {
  engineOptions: { helperScript: path.join(import.meta.dirname, "helper.cjs") },
  loadPicker: () => import("./picker/pick"),
  loadMcpServer: () => import("./mcp/server"),
});

// The cache holds only the functions that have run, so it is made after a search that found something.
if ((!cachedData || script.cachedDataRejected) && args[0] === "search" && !process.exitCode) {
  try {
    const draft = `${cacheFile}.${process.pid}`;
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, cacheFile);
  } catch {
    // Installed where this user cannot write. The command only starts a little more slowly.
  }
}
