// Builds the `leftoff` command into the root's dist/, or into the folder given as the first argument.
// It uses Rolldown because esbuild cannot split CommonJS, and a command would compile the code of all the others.
import fs from "node:fs";
import path from "node:path";
import { build } from "rolldown";
import { buildModelRunner } from "../shared/scripts/model-runner.mjs";

const root = path.resolve(import.meta.dirname, "..");
const outdir = path.resolve(process.argv[2] ?? path.join(root, "dist"));
const ADDON = "@photostructure/sqlite";

// A search seldom needs these, so they get a file each, which the other bundles share.
const LARGE_PACKAGES = ["execa", "yaml", "@eslint-community/regexpp", "markdown-it", "highlight.js/lib/common"];
const fileOf = (name) => `${path.posix.basename(name)}.cjs`;
const SEPARATE = {
  ...Object.fromEntries(LARGE_PACKAGES.map((name) => [name, fileOf(name)])),
  "./picker/pick": "picker.cjs",
  "./mcp/server": "mcp.cjs",
};
// Each is required from a module of its own, since an external file would be loaded when the bundle starts.
const separateFiles = {
  name: "separate-files",
  resolveId: {
    filter: { id: new RegExp(`^(${Object.keys(SEPARATE).join("|")})$`) },
    handler: (name, importer) =>
      importer.startsWith("\0required:") ? { id: `./${SEPARATE[name]}`, external: true } : `\0required:${name}`,
  },
  load: {
    filter: { id: /^.required:/ },
    handler: (id) => `module.exports = require(${JSON.stringify(id.split(":")[1])})`,
  },
};

// Ink draws only its last frame when CI is set, and would load React's developer tools when DEV is.
const inkStandIns = {
  name: "ink-stand-ins",
  resolveId: { filter: { id: /^(is-in-ci|\.\/devtools\.js)$/ }, handler: () => "\0stand-in" },
  load: { filter: { id: /stand-in$/ }, handler: () => "export default false" },
};

/** One file unless it is split, so that an update cannot take code from under a program that runs for hours. */
async function bundle(input, name, { plugins, isSplit = false } = {}) {
  const { output } = await build({
    cwd: root,
    input,
    platform: "node",
    external: [ADDON],
    plugins,
    transform: { target: "node20.19", define: { "process.env.NODE_ENV": '"production"' } },
    preserveEntrySignatures: "allow-extension",
    write: false,
    output: {
      format: name.endsWith(".mjs") ? "esm" : "cjs",
      entryFileNames: name,
      chunkFileNames: "chunk-[name]-[hash].cjs",
      codeSplitting: isSplit,
      exports: "named",
      esModule: true,
      strict: true,
      minify: true,
      comments: { annotation: false },
      // V8 reads a script of one-byte characters faster.
      charset: "ascii",
      externalLiveBindings: false,
      // `import()` would start the loader of ES modules, and scan each file first.
      dynamicImportInCjs: false,
    },
  });
  return output;
}

const bundles = await Promise.all([
  ...LARGE_PACKAGES.map((name) => bundle(name, fileOf(name))),
  bundle("shared/src/helper.ts", "helper-process.cjs", { plugins: [separateFiles] }),
  bundle("shared/src/index/writing/reader-thread.ts", "helper-thread.cjs", { plugins: [separateFiles] }),
  bundle("cli/src/picker/pick.tsx", "picker.mjs", { plugins: [inkStandIns] }),
  bundle("cli/src/mcp/server.ts", "mcp.cjs", { plugins: [separateFiles] }),
  bundle("cli/src/bin.ts", "leftoff.cjs", { plugins: [separateFiles], isSplit: true }),
]);
const files = [
  ...bundles.flatMap((chunks) => chunks.toReversed()),
  // Ink can only be loaded as a module.
  { fileName: "picker.cjs", code: 'exports.pick = async (...args) => (await import("./picker.mjs")).pick(...args);\n' },
  // Indexing waits for its reader thread, which should not have to compile the rest of the engine.
  {
    fileName: "helper.cjs",
    code: `if (require("node:worker_threads").isMainThread) require("./helper-process.cjs");
else require("./helper-thread.cjs").runReaderThread();\n`,
  },
  // Links and MCP settings may name the command by this path.
  { fileName: "leftoff.mjs", code: '#!/usr/bin/env node\nimport "./leftoff.cjs";\n' },
];

await buildModelRunner(outdir);

// Each file appears whole, and the entry after its chunks, so the command keeps working during a build.
for (const { fileName, code } of files) {
  const draft = path.join(outdir, `.draft-${process.pid}`);
  fs.writeFileSync(draft, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  fs.renameSync(draft, path.join(outdir, fileName));
}
for (const name of fs.readdirSync(outdir))
  if (name.startsWith("chunk-") && !files.some(({ fileName }) => fileName === name)) fs.rmSync(path.join(outdir, name));
