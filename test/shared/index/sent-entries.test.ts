import { prepare } from "../../../shared/src/index/writing/prepare";
import { received, toSent } from "../../../shared/src/index/writing/sent-entries";

test.each([undefined, { tokens: "ledger ", digest: 7, copy: "Ledger", isCut: true }])(
  "every field of a message arrives under its own name, with the words %j",
  (words) => {
    const [prepared] = prepare([{ type: "message", id: "a", role: "user", kind: "text", text: "" }], new Set(), true);
    const named = Object.fromEntries(Object.keys(prepared).map((field) => [field, `its ${field}`]));
    const message = { ...named, type: "message", words };
    expect([...received([toSent(message)])]).toStrictEqual([message]);
  },
);
