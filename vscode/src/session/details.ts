import { recapFacts, sessionFacts, topFiles, type Fact, type Session } from "@leftoff/shared";
import type { App } from "../app";
import { copy } from "../ui/messages";
import { inSection } from "../ui/options";
import { showList } from "../ui/list";
import type { Picker } from "../ui/picker";
import type { Row } from "../ui/rows";
import { openPath } from "./perform";

const FACT_ICONS: Record<string, string> = {
  Goal: "target",
  "Latest request": "account",
  "Last done": "check",
  "Still to do": "checklist",
  Agent: "hubot",
  State: "pulse",
  Folder: "folder",
  Branch: "git-branch",
  Started: "calendar",
  "Last active": "history",
  Duration: "watch",
  Messages: "comment-discussion",
  Cost: "credit-card",
  Models: "chip",
  Lines: "diff",
  Context: "pie-chart",
  Tags: "tag",
};

function factRow({ label, value }: Fact): Row {
  return { key: label, icon: FACT_ICONS[label] ?? "info", label, run: () => copy(value, `Copied “${label}”`) };
}

export function showDetails(app: App, session: Session, parent: Picker): void {
  showList(
    { title: `Details of ${session.title}`, placeholder: "Choose a fact to copy it, or a file to open it", parent },
    async () => {
      const details = await app.engine.details({ session });
      const files = details.files.slice(0, 5).flatMap((file) =>
        topFiles({ files: [file], session }).map(({ label, value }): Row => {
          return { key: file.path, icon: "file", label, description: [value], run: () => openPath(file.path) };
        }),
      );
      return [
        ...inSection(
          "Recap",
          recapFacts(details.recap).map((fact) => ({ ...factRow(fact), detail: fact.value })),
        ),
        ...inSection(
          "Session",
          sessionFacts(details.session).map((fact) => ({ ...factRow(fact), description: [fact.value] })),
        ),
        ...inSection("Top Files", files),
      ];
    },
  );
}
