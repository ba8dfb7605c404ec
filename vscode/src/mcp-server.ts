import path from "node:path";
import { serveMcp } from "@leftoff/cli/mcp";
import { openEngine } from "@leftoff/shared";
import { version } from "../package.json";

const engine = openEngine({ helperScript: path.join(__dirname, "helper.js") });
void serveMcp(engine, { cwd: process.argv[2] ?? process.cwd(), version }).finally(() => engine.close());
