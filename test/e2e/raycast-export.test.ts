import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import manifest from "../../raycast/package.json";
import { ROOT, scratchFolder, scratchHome } from "../support/scratch";

function run(cwd, [program, ...args], env = process.env) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

const exportTo = (...args) => run(ROOT, [process.execPath, "raycast/scripts/export.mjs", ...args]);

test("the exported folder installs from its own lockfile, builds, and passes Raycast's lint rules", () => {
  const folder = path.join(scratchFolder(), "store folder");
  expect(exportTo(folder, "--author", "dev")).toMatchObject({ status: 0 });
  expect(JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8")).author).toBe("dev");
  expect(fs.readFileSync(path.join(folder, "package-lock.json"), "utf8")).not.toMatch(
    /photostructure|@leftoff|"resolved"/,
  );

  expect(run(folder, ["npm", "ci", "--no-audit", "--no-fund"])).toMatchObject({ status: 0 });
  const tool = (name, ...args) =>
    run(folder, [path.join(folder, "node_modules/.bin", name), ...args], scratchHome().env);
  expect(run(folder, ["npm", "run", "build-helper"])).toMatchObject({ status: 0 });
  expect(tool("ray", "build", "-e", "dist", "-I", "-o", "dist")).toEqual({
    status: 0,
    output: expect.stringContaining("checked TypeScript"),
  });
  expect(tool("eslint", "src")).toEqual({ status: 0, output: "" });
  expect(tool("prettier", "--list-different", "src")).toEqual({ status: 0, output: "" });

  const built = fs.readdirSync(path.join(folder, "dist"), { recursive: true });
  const entries = [
    ...manifest.commands.map(({ name }) => `${name}.js`),
    ...manifest.tools.map(({ name }) => `tools/${name}.js`),
  ];
  expect(built).toEqual(expect.arrayContaining([...entries, "assets/helper.cjs", "assets/icon.png"]));
  expect(built.filter((name) => name.endsWith(".node"))).toEqual([]);
}, 900_000);

test("the export refuses a folder that holds something, and leaves it alone", () => {
  const folder = scratchFolder();
  fs.writeFileSync(path.join(folder, "package.json"), "mine");
  expect(exportTo(folder)).toEqual({ status: 2, output: expect.stringContaining("is not empty") });
  expect(fs.readdirSync(folder)).toEqual(["package.json"]);
});
