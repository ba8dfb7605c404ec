#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { main } from "./main";

await main(process.argv.slice(2), { helperScript: fileURLToPath(new URL("helper.cjs", import.meta.url)) });
