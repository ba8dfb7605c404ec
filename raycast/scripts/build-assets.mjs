// `ray` copies assets/ as it is, so the indexer that runs outside Raycast's heap is bundled into it first.
import { build } from "esbuild";
import { copyFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

const file = (name) => fileURLToPath(new URL(name, import.meta.url));

await build({
  entryPoints: [file("../../shared/src/helper.ts")],
  outfile: file("../assets/helper.cjs"),
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["@photostructure/sqlite"],
});
await copyFile(file("../../assets/icon.png"), file("../assets/icon.png"));
