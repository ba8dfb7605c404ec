import { connectEngine, type EngineOptions, type SearchRequest } from "@leftoff/shared";
import { render } from "ink";
import { exitCodeOf, launch } from "../terminal/launch";
import { Picker } from "./picker";
import { PickerView } from "./view";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM"] as const;
const ERASE_BELOW = "\r\x1b[J";

/** Opens the picker below the prompt, erases it afterwards, and hands the terminal to the chosen agent. */
export async function pick(engineOptions: EngineOptions, request: SearchRequest): Promise<void> {
  // In a process of its own, no search can hold up typing.
  const engine = connectEngine(engineOptions);
  const picker = new Picker(engine, request);
  // Ink wipes the user's scrollback when the window shrinks below its last frame, so it is not told the height.
  const stdout = new Proxy(process.stdout, {
    get: (target, key) => (key === "rows" ? Infinity : Reflect.get(target, key)),
  });
  // The cursor rests on the first line, so this also removes the lines that a narrower window has wrapped.
  const erase = (): void => void process.stdout.write(ERASE_BELOW);
  // This runs before Ink's own listener, which would draw the old layout in the new size.
  const onResize = (): void => {
    erase();
    app.rerender(<PickerView picker={picker} />);
  };
  process.stdout.on("resize", onResize);

  const onSignal = (signal: NodeJS.Signals): void => {
    process.exitCode = exitCodeOf(signal);
    picker.end();
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);

  const app = render(<PickerView picker={picker} />, { stdout, patchConsole: false, maxFps: 60 });
  const crash = app.waitUntilExit().then(() => undefined);
  const chosen = await Promise.race([picker.outcome, crash]).finally(() => {
    picker.end();
    app.unmount();
    process.stdout.off("resize", onResize);
    erase();
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
    return engine.close();
  });
  if (chosen) await launch(chosen);
}
