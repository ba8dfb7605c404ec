import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import which from "which";
import { ROOT, scratchFolder } from "../../support/scratch";
import { writeFile } from "../../support/transcript";

const PATIENCE_MS = 90_000;

export const START_MS = 240_000;
// No name resolves, so nothing leaves this machine.
const BROWSER_FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

const QUIET_WORKBENCH = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "editor.cursorBlinking": "solid",
  "remote.autoForwardPorts": false,
  // A tooltip would cover what is clicked next.
  "workbench.hover.delay": 3_600_000,
  "git.enabled": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "security.workspace.trust.startupPrompt": "never",
  // Without it, terminal text is drawn on a canvas and cannot be read.
  "terminal.integrated.gpuAcceleration": "off",
};

const PREFER_INTER = `<fontconfig><match target="pattern"><test name="family"><string>sans-serif</string></test>
<edit name="family" mode="prepend" binding="strong"><string>Inter</string></edit></match></fontconfig>`;

/** Retries until `check` stops throwing. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(100);
    }
  }
}

function codeServer() {
  const folder = process.env.CODE_SERVER_BIN;
  const program = which.sync("code-server", { path: folder ?? process.env.PATH, nothrow: true });
  if (!program) throw new Error("code-server was not found. Put it on PATH, or set CODE_SERVER_BIN to its folder.");
  return fs.realpathSync(program);
}

function listening(server) {
  return new Promise((resolve, reject) => {
    let printed = "";
    const read = (chunk) => {
      printed += chunk;
      const [, origin] = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(printed) ?? [];
      if (origin) resolve(origin);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    server.on("exit", () => reject(new Error(`code-server stopped:\n${printed}`)));
  });
}

/** Real VS Code in Chromium, with the built .vsix installed. `env` is all that the editor sees of this machine. */
export async function startEditor({ env, folder, settings = {}, extensions = [], restricted = false, view = {} }) {
  const vsix = path.join(ROOT, "vscode/leftoff.vsix");
  if (!fs.existsSync(vsix)) throw new Error("There is no vscode/leftoff.vsix. Run: npm run build -w vscode");
  const program = codeServer();
  const data = scratchFolder();
  writeFile(path.join(data, "User/settings.json"), JSON.stringify({ ...QUIET_WORKBENCH, ...settings }));

  // code-server brings the Node that it needs.
  const options = { env: { ...env, PATH: path.dirname(program) + path.delimiter + env.PATH } };
  // The editor takes its PATH from a login shell, where /etc/profile would drop the stub programs.
  writeFile(path.join(env.HOME, ".bash_profile"), `export PATH='${options.env.PATH}'\n`);
  const places = ["--user-data-dir", data, "--extensions-dir", path.join(data, "extensions")];
  await promisify(execFile)(
    program,
    [...places, ...[vsix, ...extensions].flatMap((file) => ["--install-extension", file])],
    options,
  );
  const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  if (!restricted) flags.push("--disable-workspace-trust");
  const server = spawn(program, [...places, ...flags], { ...options, detached: true });
  let browser;
  const stop = async () => {
    await browser?.close();
    if (server.exitCode !== null) return;
    process.kill(-server.pid, "SIGTERM");
    await once(server, "exit");
  };

  try {
    const executablePath = process.env.CHROMIUM ?? which.sync("chromium");
    const origin = await listening(server);
    // The editor's look on Linux depends on the system font.
    writeFile(path.join(data, ".config/fontconfig/fonts.conf"), PREFER_INTER);
    browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS, env: { HOME: data, PATH: env.PATH } });
    const context = await browser.newContext({
      viewport: { width: 1280, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...view,
    });
    const page = await context.newPage();
    page.setDefaultTimeout(START_MS);
    await page.goto(`${origin}/?folder=${encodeURIComponent(folder)}`);
    await page.locator(".statusbar").waitFor();
    page.setDefaultTimeout(PATIENCE_MS);
    return { page, data, node: path.join(path.dirname(program), "node"), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
