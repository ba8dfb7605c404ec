// Builds the `leftoff` command into the root's dist/, or into the folder given as the first argument.
// src/bin.ts says why it comes in these parts.
import { build } from "esbuild";
import fs from "node:fs";
import path from "node:path";
import { buildModelRunner } from "../shared/scripts/model-runner.mjs";

const root = path.resolve(import.meta.dirname, "..");
const outdir = path.resolve(process.argv[2] ?? path.join(root, "dist"));
const ADDON = "@photostructure/sqlite";

// Ink draws only its last frame when CI is set, and would load React's developer tools when DEV is.
const inkStandIns = {
  name: "ink-stand-ins",
  setup(bundler) {
    bundler.onResolve({ filter: /^(is-in-ci|\.\/devtools\.js)$/ }, ({ path }) => ({ path, namespace: "stand-in" }));
    bundler.onLoad({ filter: /./, namespace: "stand-in" }, () => ({ contents: "export default false" }));
  },
};

// Every start reads the whole main script, so large packages that a search seldom needs get a file each.
const LARGE_PACKAGES = ["execa", "yaml", "@eslint-community/regexpp", "markdown-it", "highlight.js/lib/common"];
const fileOf = (name) => `${path.posix.basename(name)}.cjs`;
// They are required, like the SQLite addon: `import()` would start the loader of ES modules, and scan each file first.
const separatePackages = {
  name: "separate-packages",
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${[...LARGE_PACKAGES, ADDON].join("|")})$`) }, ({ path, namespace }) =>
      namespace === "required"
        ? { path: path === ADDON ? path : `./${fileOf(path)}`, external: true }
        : { path, namespace: "required" },
    );
    bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)})`,
    }));
  },
};

const separateModules = {
  name: "separate-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(picker|mcp)\// }, ({ path }) => ({
      path: `./${path.split("/")[1]}.mjs`,
      external: true,
    }));
  },
};

async function bundle(source, name, { define, ...options } = {}) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [source],
    outdir,
    entryNames: path.parse(name).name,
    outExtension: { ".js": path.extname(name) },
    format: name.endsWith(".mjs") ? "esm" : "cjs",
    supported: { "dynamic-import": name.endsWith(".mjs") },
    bundle: true,
    platform: "node",
    target: "node20.19",
    minify: true,
    external: [ADDON],
    define: { "process.env.NODE_ENV": '"production"', ...define },
    write: false,
    ...options,
  });
  return outputFiles[0];
}

// Bundled CommonJS packages require Node's own modules.
const banner = { js: 'const require=process.getBuiltinModule("node:module").createRequire(import.meta.url);' };

const others = await Promise.all([
  ...LARGE_PACKAGES.map((name) => bundle(name, fileOf(name))),
  bundle("shared/src/helper.ts", "helper.cjs", { plugins: [separatePackages] }),
  bundle("cli/src/picker/pick.tsx", "picker.mjs", { banner, plugins: [inkStandIns] }),
  bundle("cli/src/mcp/server.ts", "mcp.mjs", { banner }),
]);
const entry = await bundle("cli/src/bin.ts", "leftoff.cjs", {
  plugins: [separatePackages, separateModules],
  supported: {},
  // The `open` package looks beside itself for xdg-open, and then uses the system's.
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict";const moduleUrl=require("node:url").pathToFileURL(__filename).href;' },
});
// Links and MCP settings may name the command by this path.
const alias = { path: path.join(outdir, "leftoff.mjs"), contents: '#!/usr/bin/env node\nimport "./leftoff.cjs";\n' };

await buildModelRunner(outdir);

// Each file appears whole, and the entry last, so the command keeps working during a build.
fs.mkdirSync(outdir, { recursive: true });
for (const file of [...others, entry, alias]) {
  const draft = path.join(outdir, `.draft-${process.pid}`);
  fs.writeFileSync(draft, file.contents, { mode: file === entry || file === alias ? 0o755 : 0o644 });
  fs.renameSync(draft, file.path);
}
