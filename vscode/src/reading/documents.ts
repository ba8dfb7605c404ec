import { oneLine, truncate } from "@leftoff/shared";
import * as vscode from "vscode";
import { attempt } from "../ui/messages";
import type { Page, Span } from "./page";

const SCHEME = "leftoff";
const FOLLOW = "leftoff.followLink";

export interface Document {
  language: "leftoff-transcript" | "leftoff-results";
  /** The same id is the same tab. */
  id: string;
  title: string;
  page: Page;
  /** What the editor's title buttons do. */
  commands?: Record<string, () => unknown>;
}

function rangeOf({ line, start, end }: Span): vscode.Range {
  return new vscode.Range(line, start, line, end);
}

/** Leftoff's read-only tabs. */
export class Documents implements vscode.Disposable {
  private readonly open = new Map<string, Document>();
  private readonly textChanged = new vscode.EventEmitter<vscode.Uri>();
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
    overviewRulerLane: vscode.OverviewRulerLane.Center,
    fontWeight: "bold",
  });
  private readonly registrations = vscode.Disposable.from(
    this.highlight,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.textChanged.event,
      provideTextDocumentContent: (uri) => this.at(uri)?.page.lines.join("\n") ?? "",
    }),
    vscode.languages.registerCodeLensProvider(
      { scheme: SCHEME },
      { onDidChangeCodeLenses: this.lensesChanged.event, provideCodeLenses: ({ uri }) => this.lensesAt(uri) },
    ),
    vscode.languages.registerDocumentLinkProvider(
      { scheme: SCHEME },
      { provideDocumentLinks: ({ uri }) => this.linksAt(uri) },
    ),
    vscode.commands.registerCommand(FOLLOW, (id: string, kind: "links" | "lenses", index: number) =>
      attempt(() => this.open.get(id)?.page[kind][index]?.run()),
    ),
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach((editor) => this.decorate(editor))),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => this.drop(closed)),
  );

  get active(): Document | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    return uri && this.at(uri);
  }

  async show(shown: Document): Promise<void> {
    const { language, title, page } = shown;
    // An id is hex, so that it survives being encoded in a URI and again in a link.
    const id = Buffer.from(shown.id).toString("hex");
    const name = truncate(oneLine(title), 60).replace(/[\\/]/g, "∕");
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: id });
    this.open.set(id, shown);
    const document = await vscode.workspace.openTextDocument(uri);
    if (document.getText() !== page.lines.join("\n")) await this.reread(document);
    if (document.languageId !== language) await vscode.languages.setTextDocumentLanguage(document, language);
    const editor = await vscode.window.showTextDocument(uri, { preview: false });
    this.decorate(editor);
    this.lensesChanged.fire();
    if (!page.focus) return;
    const { start } = rangeOf(page.focus);
    editor.selection = new vscode.Selection(start, start);
    editor.revealRange(rangeOf(page.focus), vscode.TextEditorRevealType.InCenter);
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private at({ scheme, query }: vscode.Uri): Document | undefined {
    return scheme === SCHEME ? this.open.get(query) : undefined;
  }

  private reread(document: vscode.TextDocument): Promise<void> {
    return new Promise((resolve) => {
      const listener = vscode.workspace.onDidChangeTextDocument((change) => {
        if (change.document !== document) return;
        listener.dispose();
        resolve();
      });
      this.textChanged.fire(document.uri);
    });
  }

  /** The same document may still be open in another group. */
  private drop(closed: readonly vscode.Tab[]): void {
    const idOf = ({ input }: vscode.Tab): string => (input instanceof vscode.TabInputText ? input.uri.query : "");
    const left = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(idOf));
    for (const id of closed.map(idOf)) if (!left.includes(id)) this.open.delete(id);
  }

  private decorate(editor: vscode.TextEditor): void {
    const page = this.at(editor.document.uri)?.page;
    if (page) editor.setDecorations(this.highlight, page.matches.map(rangeOf));
  }

  private lensesAt(uri: vscode.Uri): vscode.CodeLens[] | undefined {
    return this.at(uri)?.page.lenses.map(
      ({ line, title }, index) =>
        new vscode.CodeLens(rangeOf({ line, start: 0, end: 0 }), {
          title,
          command: FOLLOW,
          arguments: [uri.query, "lenses", index],
        }),
    );
  }

  private linksAt(uri: vscode.Uri): vscode.DocumentLink[] | undefined {
    return this.at(uri)?.page.links.map((link, index) => ({
      range: rangeOf(link),
      tooltip: link.title,
      target: vscode.Uri.from({ scheme: "command", path: FOLLOW, query: JSON.stringify([uri.query, "links", index]) }),
    }));
  }
}
