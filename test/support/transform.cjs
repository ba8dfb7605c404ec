const { buildSync, transformSync } = require("esbuild");
const path = require("node:path");

const options = { format: "cjs", target: "node20", supported: { "dynamic-import": false } };

module.exports = {
  process(source, file) {
    // Packages that ship only ES modules are bundled whole: jest cannot resolve their imports one by one.
    if (file.includes("node_modules")) {
      const bundle = buildSync({ ...options, entryPoints: [file], bundle: true, platform: "node", write: false });
      return { code: bundle.outputFiles[0].text };
    }
    const loader = { ".ts": "ts", ".tsx": "tsx" }[path.extname(file)] ?? "js";
    return transformSync(source, { ...options, loader, jsx: "automatic", sourcefile: file, sourcemap: true });
  },
};
