import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { Page } from "../../vscode/src/reading/page";
import { typedLine } from "../../vscode/src/session/typed-line";
import { inert } from "../../vscode/src/ui/inert";
import { scratchFolder } from "../support/scratch";

describe("labels and notifications", () => {
  test.each(["$(trash) icon", "\\$(trash)", "[run](command:workbench.action.quit)", "![x](https://example.com/x.png)"])(
    "%s reads the same but is no icon or link",
    (text) => {
      expect(inert(text)).not.toMatch(/\$\(|\]\(/);
      expect(inert(text).replaceAll("\u2060", "")).toBe(text);
    },
  );

  test("an escape sequence cannot hide the halves of a link from each other", () => {
    expect(inert("[run]\u001b[0m(command:x)")).not.toContain("](");
  });
});

describe("a page", () => {
  const marked = ({ matches, lines }) => matches.map(({ line, start, end }) => lines[line].slice(start, end));

  test("keeps highlights on their words past CRLF, colour codes and emoji", () => {
    const text = "\u001b[31mred\u001b[0m 🎉\r\nthe retry\r\nlogic";
    const page = new Page();
    page.add("heading");
    page.add(text, { prefix: "  ", ranges: [[text.indexOf("retry"), text.length]] });
    expect(page.lines).toEqual(["heading", "  red 🎉", "  the retry", "  logic"]);
    expect(marked(page)).toEqual(["retry", "logic"]);
  });

  test("indents every line of a message, so that none passes for a heading", () => {
    const page = new Page();
    page.add("one\n❯ You\u2028● Agent", { prefix: "  " });
    expect(page.lines).toEqual(["  one", "  ❯ You", "  ● Agent"]);
  });
});

describe("the line typed into a terminal", () => {
  const launch = { command: "claude", args: ["--resume", "id"], cwd: "/code/shop", env: {} };

  test("starts the program in a folder with quotes and a command in its name", () => {
    const cwd = path.join(scratchFolder(), `it's $(touch hacked) "é"`);
    fs.mkdirSync(cwd);
    const line = typedLine({ ...launch, command: "pwd", args: [], cwd }, "/bin/sh");
    expect(execFileSync("/bin/sh", ["-c", line], { encoding: "utf8", cwd: path.dirname(cwd) })).toBe(`${cwd}\n`);
  });

  test.each([
    ["a control character", { cwd: "/code/\u0015touch hacked\r" }, "/bin/bash"],
    ["a tab", { args: ["a\tb"] }, "/bin/zsh"],
    ["a line that the terminal would cut", { args: ["x".repeat(1100)] }, "/bin/zsh"],
    ["cmd.exe", {}, "C:\\Windows\\System32\\cmd.exe"],
    ["a shell whose quoting is unknown", {}, "/usr/bin/nu"],
  ])("is not used for %s", (_, change, shell) => {
    expect(typedLine({ ...launch, ...change }, shell)).toBeUndefined();
  });
});
