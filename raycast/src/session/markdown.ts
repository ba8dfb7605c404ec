import { codeBlock, escapeMarkdown, type Hit, markMatches, type Message, oneLine, type Recap } from "@leftoff/shared";
import { dateAndTime, recapFacts, safeMarkdown, speakerOf, splitByRanges, truncate, withCommas } from "@leftoff/shared";

// Private-use characters carry the matches through `safeMarkdown`, which must see the message whole.
const [OPEN, CLOSE] = ["\uE000", "\uE001"];
const MARKERS = /[\uE000\uE001]/g;
const MARKED = /\uE000([^\uE001]*)\uE001/g;
const NEIGHBOUR_LENGTH = 140;

function withMarkers({ text, ranges }: Message): string {
  return splitByRanges(text, ranges)
    .map((piece) => {
      const plain = piece.text.replace(MARKERS, "");
      return piece.match ? plain.replace(/\S(.*\S)?/g, `${OPEN}$&${CLOSE}`) : plain;
    })
    .join("");
}

/** Bold does not render in a code block. */
function markInCode(text: string): string {
  return text.replaceAll(OPEN, "«").replaceAll(CLOSE, "»");
}

/** A code span that holds a match is bold as a whole. */
function markInProse(line: string): string {
  return line
    .replace(/(?<!\\)`[^`]*`/g, (span) => (span.search(MARKERS) < 0 ? span : `**${span.replace(MARKERS, "")}**`))
    .replace(MARKED, "**$1**")
    .replace(MARKERS, "");
}

function prose(text: string): string {
  let fence: string | undefined;
  return safeMarkdown(text)
    .split("\n")
    .map((line) => {
      const found = /^(`{3,}|~{3,})/.exec(line)?.[0];
      if (!fence && !found) return markInProse(line);
      if (!fence) fence = found;
      else if (line === found && line.startsWith(fence)) fence = undefined;
      return markInCode(line);
    })
    .join("\n");
}

/** A message in its own formatting, with its matches marked. */
export function messageBody(message: Message): string {
  const text = withMarkers(message);
  const body = message.kind === "text" || message.kind === "thinking" ? prose(text) : codeBlock(markInCode(text));
  const { fullLength } = message;
  return fullLength ? `${body}\n\n*${withCommas(message.text.length)} of ${withCommas(fullLength)} characters*` : body;
}

function byline(message: Message | Hit, agentName: string): string {
  const notes = [message.at && dateAndTime(message.at), "failed" in message && "failed"].filter(Boolean);
  return [`**${escapeMarkdown(oneLine(speakerOf(message, agentName)))}**`, ...notes].join(" · ");
}

export function transcriptMarkdown(messages: Message[], agentName: string): string {
  return messages.map((message) => `${byline(message, agentName)}\n\n${messageBody(message)}`).join("\n\n---\n\n");
}

/** The hit between a line of each neighbour, since Raycast cannot scroll to a match. Until they load, its snippet. */
export function hitMarkdown(hit: Hit, around: Message[] | undefined, agentName: string): string {
  const index = around?.findIndex(({ id }) => id === hit.messageId) ?? -1;
  const message = around?.[index];
  if (!message) return `${byline(hit, agentName)}\n\n${markMatches(hit.snippet, hit.ranges)}`;
  const neighbour = (other: Message | undefined): string | undefined =>
    other &&
    `> ${escapeMarkdown(truncate(oneLine(`${speakerOf(other, agentName)}: ${other.text}`), NEIGHBOUR_LENGTH))}`;
  const parts = [neighbour(around[index - 1]), transcriptMarkdown([message], agentName), neighbour(around[index + 1])];
  return parts.filter(Boolean).join("\n\n");
}

export function recapMarkdown(recap: Recap): string {
  const facts = recapFacts(recap).map(({ label, value }) => `**${label}:** ${escapeMarkdown(oneLine(value))}`);
  return facts.join("\n\n") || "*Nothing has been said in this session.*";
}
