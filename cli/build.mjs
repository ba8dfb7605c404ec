// Builds the `leftoff` command into the root's dist/, or into the folder given as the first argument.
import { build } from "esbuild";
import fs from "node:fs";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "..");
const outdir = path.resolve(process.argv[2] ?? path.join(root, "dist"));

// Ink draws only its last frame when CI is set, and would load React's developer tools when DEV is.
const inkStandIns = {
  name: "ink-stand-ins",
  setup(bundler) {
    bundler.onResolve({ filter: /^(is-in-ci|react-devtools-core)$/ }, ({ path }) => ({ path, namespace: "stand-in" }));
    bundler.onLoad({ filter: /./, namespace: "stand-in" }, () => ({ contents: "export default false" }));
  },
};

const common = {
  absWorkingDir: root,
  outdir,
  bundle: true,
  platform: "node",
  target: "node20.19",
  minify: true,
  external: ["@photostructure/sqlite"],
  define: { "process.env.NODE_ENV": '"production"' },
  write: false,
};

const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: { helper: "shared/src/helper.ts" },
    outExtension: { ".js": ".cjs" },
    supported: { "dynamic-import": false },
  }),
  build({
    ...common,
    entryPoints: { leftoff: "cli/src/bin.ts" },
    outExtension: { ".js": ".mjs" },
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    plugins: [inkStandIns],
    // Bundled CommonJS packages require Node's own modules.
    banner: { js: 'const require=process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  }),
]);

// Each file appears whole, and the entry after its chunks, so the command keeps working during a build.
const isEntry = (file) => file.path === path.join(outdir, "leftoff.mjs");
const files = bundles.flatMap((bundle) => bundle.outputFiles).sort((a, b) => isEntry(a) - isEntry(b));
const chunks = path.join(outdir, "chunks");
fs.mkdirSync(chunks, { recursive: true });
for (const file of files) {
  const draft = path.join(outdir, `.draft-${process.pid}`);
  fs.writeFileSync(draft, file.contents, { mode: isEntry(file) ? 0o755 : 0o644 });
  fs.renameSync(draft, file.path);
}
for (const name of fs.readdirSync(chunks)) {
  if (!files.some((file) => file.path === path.join(chunks, name))) fs.rmSync(path.join(chunks, name));
}
