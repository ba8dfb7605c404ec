#!/usr/bin/env node
import path from "node:path";
import { main } from "./main";

void main(process.argv.slice(2), {
  engineOptions: { helperScript: path.join(__dirname, "helper.cjs") },
  loadPicker: () => import("./picker/pick"),
  loadMcpServer: () => import("./mcp/server"),
});
