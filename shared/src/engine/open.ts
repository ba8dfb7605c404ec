import fs from "node:fs";
import { AGENTS } from "../agents/registry";
import type { AgentInfo, Engine, EngineOptions } from "../api";
import { environmentOf } from "../base/environment";
import { isOn } from "../meaning/model";
import { facets } from "../search/facets";
import { highlightedTranscript, sessionHits } from "../search/hits";
import { search } from "../search/search";
import { claimLost } from "../sessions/lost";
import type { Services } from "../sessions/services";
import { recentSearches, rememberSearch } from "../user/history";
import { Meaning } from "./meaning";
import { Refresher } from "./refresher";
import { Storage } from "./storage";

function describeAgents({ homes }: Pick<Services, "homes">): AgentInfo[] {
  return AGENTS.map((agent) => ({
    id: agent.id,
    name: agent.name,
    color: agent.color,
    experimental: agent.experimental ?? false,
    homes: homes
      .filter((place) => place.agent === agent && (!place.machine || fs.existsSync(place.home)))
      .map(({ home }) => ({ path: home, exists: fs.existsSync(home) })),
  }));
}

// A search must start quickly, so the rest of the engine loads when it is first used.
const menu = (): Promise<typeof import("../actions/menu")> => import("../actions/menu");
const machines = (): Promise<typeof import("../machines")> => import("../machines");

/** The engine, in this thread. It opens nothing until its first call. */
export function openEngine({ env, helperScript }: EngineOptions): Engine {
  const storage = new Storage(environmentOf(env), helperScript);
  const refresher = new Refresher(storage);
  const meaning = new Meaning(storage);
  // A command that waits for the index also waits for a new one.
  let waits = false;
  const withIndexRecovery = <Result>(work: () => Promise<Result>): Promise<Result> =>
    storage.withIndexRecovery(work, () => refresher.refresh({ mode: waits ? "if-free" : "background" }));
  const use = <Result>(work: (services: Services) => Result | Promise<Result>): Promise<Result> =>
    withIndexRecovery(async () => work(await storage.services()));

  return {
    async refresh(request, options) {
      waits = request.mode !== "background";
      const status = await storage.withIndexRecovery(
        () => refresher.refresh(request, options),
        async () => {},
      );
      if (request.mode === "if-free" && isOn(storage)) await withIndexRecovery(() => meaning.catchUp());
      return status;
    },
    status: () => withIndexRecovery(() => refresher.status()),
    observe: () => withIndexRecovery(() => refresher.observe()),
    agents: () => use(describeAgents),
    addFolder: (request) =>
      use(async (services) => (await import("../upkeep/add-folder")).addFolder(services, request)),

    machines: () => use(async (services) => (await machines()).listMachines(services)),
    addMachine: (request) => use(async () => (await machines()).addMachine(refresher.syncing, request)),
    syncMachines: ({ name }) => use(async () => (await machines()).syncMachines(refresher.syncing, name)),
    removeMachine: ({ name }) => use(async () => (await machines()).removeMachine(refresher.syncing, name)),

    search: (request, options) => use((services) => search(meaning.addedTo(services), request, options?.signal)),
    hits: (request, options) => use((services) => sessionHits(meaning.addedTo(services), request, options?.signal)),
    facets: ({ folders }) => use((services) => facets(services, folders)),
    recentSearches: () => use(({ user }) => recentSearches(user)),
    rememberSearch: (query) => use(({ user }) => rememberSearch(user, query)),

    meaningStatus: () => withIndexRecovery(() => meaning.status()),
    setMeaning: ({ enabled }, options) => (enabled ? meaning.turnOn(options) : meaning.turnOff()),
    embed: (_request, options) => withIndexRecovery(() => meaning.embed("wait", options)),
    claimMeaningOffer: () => meaning.claimOffer(),

    session: ({ id, agent }) => use(({ sessions }) => sessions.get(sessions.listingByPrefix(id, agent))),
    transcript: (request) => use((services) => highlightedTranscript(services, request)),
    outline: (request) => use(async (services) => (await import("../sessions/outline")).outlineOf(services, request)),
    activity: ({ session }) => use((services) => services.activities.of(session)),
    details: ({ session }) =>
      use(async (services) => (await import("../work/details")).sessionDetails(services, session)),
    mark: ({ session, change }) =>
      use((services) => {
        services.marks.change(session, change);
        return services.sessions.get(session);
      }),

    git: (request) => use(async (services) => (await import("../work/session-git")).gitPart(services, request)),
    openWork: (request, options) =>
      use(async (services) => (await import("../work/open-work")).openWork(services, request, options)),
    blame: (request) => use(async (services) => (await import("../work/blame")).blame(services, request)),
    stats: (request) => use(async (services) => (await import("../work/stats")).stats(services, request)),

    actions: (request) => use(async (services) => (await menu()).sessionActions(services, request)),
    workActions: ({ item }) => use(async (services) => (await menu()).workActions(services, item)),
    perform: (request) => use(async (services) => (await import("../actions/perform")).perform(services, request)),
    lostSessions: () => use(async (services) => (await import("../actions/resume/lost")).lostSessions(services)),
    claimLost: ({ session, claimed }) => use(({ user }) => claimLost(user, session, claimed)),
    handover: (request) =>
      use(async (services) => (await import("../actions/handover")).handoverNote(services, request)),
    export: (request, options) =>
      use(async (services) => (await import("../actions/export")).exportSessions(services, request, options)),

    keep: ({ session }) =>
      use(async (services) =>
        (await import("../upkeep/keep/report")).keepSession(services, session, () => refresher.keep(Infinity, session)),
      ),
    keepReport: () => use(async (services) => (await import("../upkeep/keep/report")).keepReport(services)),
    diagnostics: () =>
      use(async (services) =>
        (await import("../upkeep/diagnostics")).diagnose(services, await refresher.status(), await meaning.status()),
      ),
    clean: ({ prune }) => use(async (services) => (await import("../upkeep/clean")).clean(services, prune)),
    importMarks: (request) =>
      use(async (services) => (await import("../upkeep/import-marks")).importMarks(services, request)),

    close: () => meaning.close().finally(() => storage.close()),
  };
}
