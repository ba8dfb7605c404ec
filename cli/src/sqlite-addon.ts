// The build puts this in place of @photostructure/sqlite. Finding and compiling that package's own script takes 5 ms of
// every command, and Leftoff uses only its addon.
import loadAddon from "node-gyp-build";
import fs from "node:fs";
import path from "node:path";

const NAME = "@photostructure/sqlite";
const folder = require.resolve
  .paths(NAME)
  ?.map((modules) => path.join(modules, NAME))
  .find((candidate) => fs.existsSync(candidate));
if (!folder) throw new Error(`${NAME} is not installed`);

export const { DatabaseSync } = loadAddon(folder);
