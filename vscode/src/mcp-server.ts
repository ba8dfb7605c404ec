import path from "node:path";
import { serveMcp } from "@leftoff/cli/mcp";
import { version } from "../package.json";

void serveMcp({ helperScript: path.join(__dirname, "helper.js") }, { cwd: process.argv[2] ?? process.cwd(), version });
