import type { Action as EngineAction } from "@leftoff/shared";
import { Action, ActionPanel, Form, Icon, List } from "@raycast/api";
import { type ReactElement, useState } from "react";

interface InputProps {
  title: string;
  input: NonNullable<EngineAction["input"]>;
  onSubmit(value: string): Promise<void>;
}

export function InputView(props: InputProps): ReactElement {
  return props.input.suggestions ? <SuggestionList {...props} /> : <InputForm {...props} />;
}

function SuggestionList({ title, input, onSubmit }: InputProps): ReactElement {
  const [text, setText] = useState("");
  const typed = text.trim();
  const matches = input.suggestions?.filter((value) => value.toLowerCase().includes(typed.toLowerCase())) ?? [];
  return (
    <List navigationTitle={title} searchBarPlaceholder={input.prompt} filtering={false} onSearchTextChange={setText}>
      <List.EmptyView icon={Icon.Tag} title="Type a Name" />
      {[...new Set([typed, ...matches])].filter(Boolean).map((value) => (
        <List.Item
          key={value}
          icon={matches.includes(value) ? Icon.Tag : Icon.Plus}
          title={value}
          actions={
            <ActionPanel>
              <Action title={title} icon={Icon.Tag} onAction={() => onSubmit(value)} />
            </ActionPanel>
          }
        />
      ))}
    </List>
  );
}

function InputForm({ title, input, onSubmit }: InputProps): ReactElement {
  const [error, setError] = useState<string>();
  const submit = async ({ text, folder }: { text?: string; folder?: string[] }): Promise<void> => {
    const value = input.field === "folder" ? folder?.[0] : (text ?? "");
    if (value === undefined) setError("Choose a folder");
    else await onSubmit(value);
  };
  return (
    <Form
      navigationTitle={title}
      actions={
        <ActionPanel>
          <Action.SubmitForm title={title} icon={Icon.Check} onSubmit={submit} />
        </ActionPanel>
      }
    >
      {input.field === "folder" && <Form.Description text={input.prompt} />}
      {input.field === "folder" ? (
        <Form.FilePicker
          id="folder"
          title="Folder"
          canChooseDirectories
          canChooseFiles={false}
          allowMultipleSelection={false}
          error={error}
          onChange={() => setError(undefined)}
        />
      ) : (
        <Form.TextField id="text" title="Name" placeholder={input.prompt} defaultValue={input.value} />
      )}
    </Form>
  );
}
