import { type Application, getPreferenceValues } from "@raycast/api";

export type ResumePlace = "terminal" | "editor";

/** Mirrors the manifest. The types that `ray` generates do not exist before a first build. */
export interface Settings {
  resumeIn?: ResumePlace | "started";
  terminal?: string;
  customCommand?: string;
  editor?: Application;
  claudeFolder?: string;
  codexFolder?: string;
  dataFolder?: string;
}

export function preferences(): Settings {
  return getPreferenceValues<Settings>();
}
