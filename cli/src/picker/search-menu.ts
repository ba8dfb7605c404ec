import { SEARCH_TIPS, SORT_TITLES, SWITCH_TITLES } from "@leftoff/shared";
import type { SearchRequest, Sort } from "@leftoff/shared";
import { Menu, type MenuItem } from "./menu";
import type { Host } from "./screen";

export const TOGGLES = [
  { field: "matchCase", title: SWITCH_TITLES.matchCase, shortcut: "alt+c" },
  { field: "wholeWord", title: SWITCH_TITLES.wholeWord, shortcut: "alt+w" },
  { field: "regex", title: SWITCH_TITLES.regex, shortcut: "alt+r" },
  { field: "exact", title: SWITCH_TITLES.exact, shortcut: "alt+e" },
  { field: "here", title: "Only This Repository", shortcut: "alt+h" },
  { field: "all", title: "Archived Too", shortcut: "alt+a" },
] as const;

/** The entries of the action menu that change the search itself. */
export function searchMenu(
  host: Host,
  request: SearchRequest,
  change: (changes: Partial<SearchRequest>) => void,
): MenuItem[] {
  const submenu = (title: string, items: () => Promise<MenuItem[]> | MenuItem[]): MenuItem => ({
    title: `${title}…`,
    choose: async () => host.open(new Menu(host, title, await items())),
  });
  const noSwitches = { matchCase: false, wholeWord: false, regex: false, exact: false };
  return [
    ...TOGGLES.map(({ field, title, shortcut }) => ({
      title: `${title}: ${request[field] ? "on" : "off"}`,
      shortcut,
      choose: () => change({ [field]: !request[field] }),
    })),
    submenu("Sort By", () =>
      Object.entries(SORT_TITLES).map(([sort, title]) => ({ title, choose: () => change({ sort: sort as Sort }) })),
    ),
    submenu("Recent Searches", async () =>
      (await host.engine.recentSearches()).map((search) => ({
        title: search.query,
        choose: () => change({ ...noSwitches, ...search }),
      })),
    ),
    submenu("Add a Filter", () =>
      SEARCH_TIPS.map(({ example, meaning, insert }) => ({
        title: `${example.padEnd(18)}${meaning}`,
        choose: () => change({ query: `${request.query.trim()} ${insert}`.trimStart() }),
      })),
    ),
  ];
}
