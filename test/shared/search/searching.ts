import { indexedEngine } from "../../support/engine";
import { scratchHome } from "../../support/scratch";

/** Indexes what `write` puts in a new home. Sessions are then known by the names that it returns them under. */
export async function history(write) {
  const home = scratchHome();
  home.config({ keep: "off" });
  const sessions = write(home);
  const engine = await indexedEngine(home);
  const nameOf = (row) => Object.keys(sessions).find((name) => sessions[name].id === row.id);
  const search = (query, options = {}) => engine.search({ query, ...options });
  const ranked = async (query, options = {}) => (await search(query, options)).sessions.map(nameOf);
  const ref = (name) => ({ agent: sessions[name].file.includes(".codex") ? "codex" : "claude", id: sessions[name].id });
  return {
    home,
    sessions,
    engine,
    search,
    ranked,
    ref,
    found: async (query, options = {}) => (await ranked(query, options)).sort(),
    mark: (name, change) => engine.mark({ session: ref(name), change }),
    refresh: () => engine.refresh({ mode: "wait" }),
  };
}

export const marked = ({ snippet, ranges }) => ranges.map(([start, end]) => snippet.slice(start, end));
