import type { Hit, HitPage, HitsRequest, TranscriptPage, TranscriptRequest } from "../api";
import { readMessages } from "../index/reading/messages";
import { newestFirst } from "../index/reading/select-rows";
import { NO_ROWS, union } from "../index/row-lists";
import type { Services } from "../sessions/services";
import { DEADLINE_MS } from "./context";
import { Passages } from "./passages";
import { parseQuery } from "./query/parse";
import { Findings } from "./retrieve/findings";
import { asksForMeaning, lacksMostWords, startFinding, type MeaningSource } from "./retrieve/meaning";
import { Highlighter } from "./snippets";

const PAGE_SIZE = 20;

export async function sessionHits(
  services: Pick<Services, "index" | "sessions"> & { meaning?: MeaningSource },
  request: HitsRequest,
  signal?: AbortSignal,
): Promise<HitPage> {
  const { index, sessions } = services;
  const { offset = 0, limit = PAGE_SIZE, snippetLength } = request;
  const { key } = sessions.listing(request.session);
  const query = await parseQuery(services, request);
  const deadline = { atMs: Date.now() + DEADLINE_MS, signal, passed: false };
  const context = { index, catalog: sessions.catalog, scope: query.scope, deadline };
  const findings = await Findings.of(context, query, [key]);
  await findings.lookUp([key]);
  const matches = findings.keys.length > 0 && !findings.missingIn(key).some((term) => query.required.includes(term));

  // The message that the session's row shows is always among its hits.
  const passages = new Passages(context, findings.evidence);
  const isQuoted = (await passages.readQuotations(query, [key])).has(key);
  const meaning = !isQuoted && asksForMeaning(query) && lacksMostWords(findings, key) ? services.meaning : undefined;
  const closest =
    meaning && (await startFinding(meaning, query.text, false)(context, [key])).closeness?.similar.get(key);
  if (closest) await passages.readClosest(key, closest);
  await passages.read([key]);
  const best = passages.of(key);
  const rows = matches ? union([findings.hitsIn(key), best && Float64Array.of(best.row)]) : NO_ROWS;

  const listed = newestFirst(index, rows, !request.repeats);
  const page = new Map(listed.slice(offset, limit ? offset + limit : undefined));
  const hits: Hit[] = [];
  for await (const { row, message } of readMessages(index, [...page.keys()])) {
    const repeats = page.get(row) ?? 1;
    const { hit } = closest && row === best?.row ? best : passages.highlighter.passageOf(message, snippetLength);
    hits.push({ ...hit, ...(repeats > 1 && { repeats }) });
  }
  return { total: listed.length, hits, ...(deadline.passed && { partial: true }) };
}

export async function highlightedTranscript(
  services: Pick<Services, "index" | "sessions" | "transcripts">,
  request: TranscriptRequest,
): Promise<TranscriptPage> {
  if (!request.highlight) return services.transcripts.page(request);
  const highlighter = new Highlighter((await parseQuery(services, request.highlight)).terms);
  return services.transcripts.page(request, (message) => highlighter.highlighted(message, request.maxLength));
}
