import { Picker, type PickerOptions } from "./picker";
import type { Row } from "./rows";

/** Opens a screen whose rows come all at once. */
export function showList(
  options: Omit<PickerOptions, "load" | "onType">,
  rows: (picker: Picker) => Row[] | Promise<Row[]>,
): void {
  const picker: Picker = new Picker({
    ...options,
    async load(signal) {
      const loaded = await rows(picker);
      if (!signal.aborted) picker.setRows(loaded);
    },
  });
  picker.show();
}
