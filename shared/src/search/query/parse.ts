import type { Filters, Query, SearchRequest, Status } from "../../api";
import { normalFolder } from "../../base/folders";
import { LeftoffError } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import { withCommas } from "../../base/text";
import { fold } from "../../base/words";
import type { TextTable } from "../../index/file";
import { distinctTerms, phraseTerm, termsOfPiece, type Term } from "../matching/terms";
import { piecesOf, type Piece } from "./pieces";
import { SCOPE_FILTERS, wholeScope, type Scope } from "./scope";
import { SESSION_FILTERS, type FilterServices, type SessionTest } from "./session-filters";
import { STOP_WORDS } from "./stop-words";

type Filter = Pick<Extract<Piece, { kind: "filter" }>, "name" | "value" | "negated">;

export interface ParsedQuery {
  /** In the order typed. A session that lacks one is a near match. */
  terms: Term[];
  /** Those of them that a session must have to be listed at all. */
  required: Term[];
  /** Those of them that count towards its score. */
  scored: Term[];
  excluded: Term[];
  /** The query without its filters. */
  text: string;
  pieces: Piece[];
  scope: Scope;
  admits: SessionTest;
  /** Statuses that were asked for by name, and so are not hidden. */
  statuses: Status[];
  /** More than a browse of recent sessions. */
  isSearch: boolean;
}

/** A session has only one of each, so two such filters offer a choice. */
const ALTERNATIVES = ["agent", "project", "branch", "machine"];

function menuFilters({ agent, status, since, until, from, subagents }: Filters): Filter[] {
  const values = { agent, is: status, since, until, from, subagents: subagents === false ? "no" : undefined };
  return Object.entries(values).flatMap(([name, value]) => (value ? [{ name, value, negated: false }] : []));
}

function sessionTests(filters: Filter[], services: FilterServices): SessionTest[] {
  const groups = new Map<string, SessionTest[]>();
  for (const [at, { name, value, negated }] of filters.entries()) {
    const test = SESSION_FILTERS[name]?.(value, services);
    const group = !negated && ALTERNATIVES.includes(name) ? name : String(at);
    if (test) groups.set(group, [...(groups.get(group) ?? []), (listing) => test(listing) !== negated]);
  }
  return Array.from(groups.values(), (tests) => (listing) => tests.some((test) => test(listing)));
}

function scopeOf(filters: Filter[], kinds: Filters["kinds"]): Scope {
  const scope = wholeScope();
  scope.kinds = kinds ?? scope.kinds;
  const places = filters.filter(({ name, negated }) => name === "in" && !negated);
  const joined = places.length ? [{ name: "in", value: places.map(({ value }) => value).join(), negated: false }] : [];
  for (const { name, value, negated } of [...filters.filter((filter) => !places.includes(filter)), ...joined])
    SCOPE_FILTERS[name]?.(scope, value, negated);
  return scope;
}

/** A pattern has its own use for "#", and is never a filter alone. */
function patternPieces(query: string): Piece[] {
  const pieces = piecesOf(query, () => false).filter(
    (piece) => piece.kind === "filter" && piece.value && !/[\\|()[\]*+?^$]/.test(piece.value),
  );
  return withoutPieces(query, pieces).trim() ? pieces : [];
}

function withoutPieces(query: string, pieces: Piece[]): string {
  if (pieces.length === 0) return query;
  return pieces.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end).trimStart(), query).trim();
}

async function termsOf(request: Query, text: string, pieces: Piece[]): Promise<Term[]> {
  if (!text.trim()) return [];
  if (request.regex) return [(await import("../matching/pattern")).patternTerm(text, request)];
  if (request.exact) return [phraseTerm(text.trim(), request)];
  const terms = pieces.flatMap((piece) => {
    if (piece.kind === "filter") return [];
    return piece.kind === "phrase"
      ? { ...phraseTerm(piece.text, request), quoted: true }
      : termsOfPiece(piece.text, piece.end === request.query.length, request);
  });
  if (terms.length) return terms;
  // Punctuation is searched for only when there is nothing else. An opening quote or a dash is the start of something.
  return pieces.flatMap((piece) =>
    piece.kind === "text" && !/^["“-]$/.test(piece.text) ? phraseTerm(piece.text) : [],
  );
}

function isFirstLetter({ word }: Term): boolean {
  return Boolean(word?.prefix) && /^[a-z]$/.test(word!.token);
}

/** A stop word says nothing, and nor does the first letter of a word being typed. */
function isTelling(term: Term): boolean {
  return !term.word || Boolean(term.quoted) || !(STOP_WORDS.has(term.word.token) || isFirstLetter(term));
}

/** A small word starts a large part of all tool text, which is slow to gather and tells no sessions apart. */
function completeInToolText(term: Term): Term {
  const inTable = (table: TextTable): Term => (table === "tools" && term.complete) || term;
  return {
    ...term,
    query: (table) => inTable(table).query(table),
    find: (text, table, limit) => inTable(table).find(text, table, limit),
  };
}

export async function parseQuery(
  services: FilterServices,
  typed: Query & Pick<SearchRequest, "filters" | "match">,
): Promise<ParsedQuery> {
  const { filters: menu = {}, matchCase, wholeWord, regex, exact } = typed;
  if (typed.query.length > LIMITS.queryLength) {
    throw new LeftoffError(
      `A query can have at most ${withCommas(LIMITS.queryLength)} characters. Search for one telling line of it.`,
    );
  }
  const query = typed.query.toWellFormed().normalize().replaceAll("\0", " ");
  const isTag = (name: string): boolean =>
    services.sessions.catalog.listings.some(({ tags }) => tags?.some((tag) => fold(tag) === fold(name)));
  const pieces = regex ? patternPieces(query) : exact ? [] : piecesOf(query, isTag);
  const filters = pieces.filter((piece) => piece.kind === "filter");
  const text = withoutPieces(query, filters);
  const sequence = await termsOf({ ...typed, query }, text, pieces);
  const excluded = filters.flatMap(({ name, value, quoted, negated }) => {
    if (name !== "not") return [];
    const [word, ...more] = quoted ? [] : termsOfPiece(value, false, { literal: true });
    const term = word && !more.length ? word : phraseTerm(value, {}, !quoted);
    if (negated) sequence.push({ ...term, quoted: true });
    return negated ? [] : [term];
  });

  const chosen = menuFilters(menu);
  const projectPath = menu.projectPath && normalFolder(menu.projectPath);
  const tests = [...sessionTests(filters, services), ...sessionTests(chosen, services)];
  const scope = scopeOf([...filters, ...chosen], menu.kinds);
  if (projectPath) tests.unshift((listing) => listing.projectPath === projectPath);
  if (scope.sinceMs > -Infinity || scope.untilMs < Infinity)
    tests.unshift((listing) => listing.lastActiveAtMs >= scope.sinceMs && listing.startedAtMs < scope.untilMs);
  const isStrict = typed.match === "all" || matchCase || wholeWord || regex || exact;
  const terms = distinctTerms(sequence).filter(
    (term, at) => isStrict || at === 0 || term.quoted || !isFirstLetter(term),
  );
  const telling = terms.filter(isTelling);
  const scored = telling.length ? telling : isStrict ? terms : terms.map(completeInToolText);
  return {
    terms: isStrict ? terms : scored,
    required: isStrict ? terms : scored.filter(({ quoted }) => quoted || telling.length === 0),
    scored,
    excluded,
    text,
    pieces,
    scope,
    admits: (listing) => tests.length === 0 || tests.every((test) => test(listing)),
    statuses: [...filters, ...chosen].flatMap(({ name, value, negated }) =>
      name === "is" && !negated ? (value.toLowerCase() as Status) : [],
    ),
    isSearch: sequence.length + filters.length > 0 || Boolean(menu.status),
  };
}
