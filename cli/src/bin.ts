#!/usr/bin/env node
// A search takes less time than loading its code as ES modules does. So the plain commands are one CommonJS script,
// run from V8's code cache (Node 20 has none of its own), and only the picker and the MCP server are modules.
import fs from "node:fs";
import path from "node:path";
import { Script } from "node:vm";
import type * as Main from "./main";

/** Set by the build. The name changes with the content, and so does that of its cache. */
declare const MAIN_SCRIPT: string;

const args = process.argv.slice(2);
const filename = path.join(__dirname, MAIN_SCRIPT);
const cacheFile = `${filename}.${process.version}-${process.arch}.cache`;
const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
const script = new Script(fs.readFileSync(filename).toString(), { filename, cachedData });

/** The cache holds only the functions that have run, so it is made after a search that found something. */
function saveCache(): void {
  if ((cachedData && !script.cachedDataRejected) || args[0] !== "search" || process.exitCode) return;
  try {
    const draft = `${cacheFile}.${process.pid}`;
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, cacheFile);
  } catch {
    // Installed where this user cannot write. The command only starts a little more slowly.
  }
}

const loaded = { exports: {} as typeof Main };
script.runInThisContext()(loaded, require, filename);
void loaded.exports
  .main(args, {
    engineOptions: { helperScript: path.join(__dirname, "helper.cjs") },
    loadPicker: () => import("./picker/pick"),
    loadMcpServer: () => import("./mcp/server"),
  })
  .then(saveCache);
