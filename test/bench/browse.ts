// What a launcher does: lists, searches as the user types, and previews the top row and the largest session.
import { parentPort, workerData } from "node:worker_threads";
import { openEngine } from "@leftoff/shared";

async function browse({ env, helperScript, queries }) {
  const engine = openEngine({ env, helperScript });
  const preview = async (session, query) => {
    const kinds = ["text", "thinking", "tool-input", "tool-output"];
    await engine.details({ session });
    await engine.hits({ session, query });
    await engine.transcript({ session, around: session.hit?.messageId, kinds, maxLength: 4000, highlight: { query } });
  };
  await engine.facets({});
  await preview((await engine.search({ query: "", sort: "length", limit: 1 })).sessions[0], "the");
  for (const query of queries) {
    for (let length = 0; length < query.length; length++)
      await engine.search({ query: query.slice(0, length), quick: true });
    const [top] = (await engine.search({ query })).sessions;
    if (top) await preview(top, query);
  }
  await engine.search({ query: "id=\\w+ff\\b", regex: true });
  await engine.close();
  parentPort.postMessage("done");
}

browse(workerData);
