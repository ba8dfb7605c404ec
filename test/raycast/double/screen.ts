import { createElement, Fragment, useReducer } from "react";
import { create } from "react-test-renderer";
import { host } from "./host";

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const textOf = (value) => (typeof value === "object" ? value?.value : value);

function findAll(node, ...types) {
  if (!node || typeof node === "string") return [];
  return [
    ...(types.includes(node.type) ? [node] : []),
    ...(node.children ?? []).flatMap((child) => findAll(child, ...types)),
  ];
}

/** As in Raycast, views under the top one stay mounted, and a pushed view is no child of the one that pushed it. */
function Stack({ root }) {
  host.onNavigate = useReducer((count) => count + 1, 0)[1];
  return createElement(Fragment, null, ...[root, ...host.pushed].map((view) => createElement("View", null, view)));
}

/** Drives a command as a user would. Raycast's part is played here: it owns the selection and the pages. */
export class Screen {
  private renderer;
  private selections = [];

  constructor(Command, props = {}) {
    const root = createElement(Command, { arguments: {}, launchType: "userInitiated", ...props });
    this.renderer = create(createElement(Stack, { root }), { unstable_isConcurrent: true });
  }

  close() {
    this.renderer.unmount();
  }

  private get view() {
    return [this.renderer.toJSON() ?? []].flat()[host.pushed.length]?.children?.[0];
  }

  get props() {
    return this.view?.props ?? {};
  }

  all(...types) {
    return findAll(this.view, ...types);
  }

  /** The selection follows a new `selectedItemId`, else stays on its id, else falls to the first row. */
  private get selectedNode() {
    const items = this.all("List.Item");
    const idOf = (item) => item?.props.id ?? textOf(item?.props.title) ?? null;
    this.selections.length = Math.min(this.selections.length, host.pushed.length + 1);
    const state = (this.selections[host.pushed.length] ??= {});
    const { selectedItemId, onSelectionChange } = this.props;
    const wanted = selectedItemId === state.asked ? (state.moved ?? state.id) : selectedItemId;
    const item = items.find((each) => idOf(each) === wanted) ?? items[0];
    if (idOf(item) !== state.id) onSelectionChange?.(idOf(item));
    Object.assign(state, { id: idOf(item), asked: selectedItemId, moved: undefined });
    return item;
  }

  /** Retries until `check` neither throws nor returns false. */
  async until(check, waitMs = 15_000) {
    for (const deadline = Date.now() + waitMs; ; await sleep(15)) {
      try {
        void this.selectedNode;
        const result = await check();
        if (result !== false) return result;
        throw new Error(`Still not true: ${check}`);
      } catch (error) {
        if (Date.now() < deadline) continue;
        error.message += `\nOn screen: ${JSON.stringify([this.titles, this.empty, this.markdown?.slice(0, 300), host.toasts])}`;
        throw error;
      }
    }
  }

  get rows() {
    const rowsOf = (node, section) =>
      node.type === "List.Item"
        ? [
            {
              ...node.props,
              title: node.props.title.tooltip ?? textOf(node.props.title),
              subtitle: textOf(node.props.subtitle),
              section,
            },
          ]
        : (node.children ?? []).flatMap((child) => rowsOf(child, node.props.title));
    return this.view?.type === "List" ? rowsOf(this.view, undefined) : [];
  }

  get titles() {
    return this.rows.map((row) => row.title);
  }

  get selected() {
    return textOf(this.selectedNode?.props.title);
  }

  /** The first section's heading. */
  get heading() {
    const { title, subtitle } = this.all("List.Section").find((section) => section.children?.length)?.props ?? {};
    return [title, subtitle].filter(Boolean).join(" | ");
  }

  get empty() {
    return this.all("List.Item").length ? undefined : this.all("List.EmptyView")[0]?.props;
  }

  private get focus() {
    return this.view?.type === "List" ? (this.selectedNode ?? this.all("List.EmptyView")[0]) : this.view;
  }

  get markdown() {
    return findAll(this.focus, "Detail")[0]?.props.markdown;
  }

  get metadata() {
    return Object.fromEntries(
      findAll(this.focus, "Metadata.Label").map(({ props }) => [props.title, textOf(props.text)]),
    );
  }

  get actions() {
    return findAll(this.focus, "Action", "ActionPanel.Submenu").map(({ props }) => props);
  }

  type(text) {
    this.props.onSearchTextChange(text);
  }

  scrollDown() {
    if (this.props.pagination.hasMore) this.props.pagination.onLoadMore();
  }

  back() {
    host.pushed = host.pushed.slice(0, -1);
    host.onNavigate();
  }

  async select(title) {
    const row = await this.until(() => this.rows.find((each) => each.title.includes(title)) ?? false);
    this.selections[host.pushed.length].moved = row.id ?? row.title;
    void this.selectedNode;
    await sleep(15);
  }

  async choose(title) {
    const item = await this.until(
      () => this.all("List.Dropdown.Item").find(({ props }) => props.title.startsWith(title)) ?? false,
    );
    this.all("List.Dropdown")[0].props.onChange(item.props.value);
  }

  /** Runs an action of the selected row, or one in a submenu: `run("Sort by…", "Title")`. */
  async run(...titles) {
    const named = (node, title) =>
      findAll(node, "Action", "ActionPanel.Submenu", "MenuBarExtra.Item").find(({ props }) => props.title === title);
    const action = await this.until(() => titles.reduce(named, this.focus) ?? false);
    await action.props.onAction();
  }

  /** Runs the first action, whatever has loaded. */
  async enter() {
    await this.actions[0].onAction();
  }

  async submit(values) {
    const action = await this.until(() => this.all("Action.SubmitForm")[0] ?? false);
    await action.props.onSubmit(values);
  }
}
