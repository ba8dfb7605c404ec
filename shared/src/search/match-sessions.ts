import type { Listing } from "../store/reading/catalog";
import type { Snapshot } from "../store/reading/snapshot";
import { MARKERS } from "../store/words";
import type { Hunt } from "./candidates";
import { directMatches } from "./direct";
import { findSpread, weighWords, wellFormedHits, type WordEvidence } from "./evidence";
import { findHits, type Clock } from "./find-hits";
import { matchLabels, matchWithTypos, type LabelMatches } from "./labels";
import type { Term } from "./matching/terms";
import { bySession, includesRow, matchingRows, union, type Hits } from "./postings";
import type { ParsedQuery } from "./query/parse";
import { picksMessages } from "./query/scope";
import { densityOf, scoreOf, Tier, type Match } from "./rank";
import type { Nearness } from "./vicinity";

/** Gathers the matching sessions a tier at a time, so that a keystroke can stop once its page is full. */
export class SessionMatcher {
  /** The words that titles were matched by in place of those typed. */
  readonly typoTerms: Term[] = [];
  private readonly matches = new Map<number, Match>();
  private readonly hunt: Hunt;
  private readonly nowMs = Date.now();
  private labels?: LabelMatches;
  private words: WordEvidence[] = [];

  constructor(
    private readonly snapshot: Snapshot,
    private readonly query: ParsedQuery,
    private readonly listings: Listing[],
    private readonly nearness: (listing: Listing) => Nearness,
    private readonly clock: Clock,
  ) {
    const sessions =
      listings.length === snapshot.catalog.listings.length
        ? snapshot.catalog.byKey
        : new Map(listings.map((listing) => [listing.key, listing]));
    this.hunt = { snapshot, table: "chat", matcher: query.matcher, scope: query.scope, sessions };
  }

  found(): Match[] {
    return [...this.matches.values()];
  }

  async addTitlesAndMessages(): Promise<void> {
    const { snapshot, query, hunt, clock } = this;
    for (const listing of directMatches(snapshot, query.text, this.listings)) this.add(listing, Tier.Direct);
    if (!picksMessages(query.scope)) this.labels = await matchLabels(query.matcher, this.listings, clock);
    // A title that is only the first prompt has that prompt's time.
    for (const { key, titleRow, startedAtMs } of query.scope.sinceMs > 0 ? this.listings : []) {
      if (titleRow !== undefined && startedAtMs < query.scope.sinceMs)
        this.labels?.names.forEach((keys) => keys.delete(key));
    }
    const together = await findHits(hunt, clock);
    this.words = weighWords(hunt, together);
    const echoes = this.addHits(hunt, together, Tier.Message);

    for (const key of new Set(this.labels?.names.flatMap((keys) => [...keys]))) {
      const listing = hunt.sessions.get(key);
      if (!listing || !this.labelsHold(key)) continue;
      const isEcho = listing.titleRow !== undefined && includesRow(echoes.get(key), listing.titleRow);
      if (!isEcho) this.add(listing, listing.scripted ? Tier.Message : Tier.Title);
    }
  }

  async addSpreadAndTypos(): Promise<void> {
    const { snapshot, query, labels, matches } = this;
    const rest = this.listings.filter(({ key }) => !matches.has(key));
    const sessions = new Map(rest.map((listing) => [listing.key, listing]));
    const names = query.matcher.terms.length > 1 ? labels?.names : [];
    for (const [key, hits] of await findSpread(
      { ...this.hunt, sessions },
      this.words,
      labels && { ...labels, names: names ?? [] },
      this.clock,
    )) {
      const match = this.add(sessions.get(key)!, hits.length ? Tier.Spread : Tier.Place);
      if (!hits[0]) continue;
      const score = match.score * densityOf(match.listing, hits[0].length);
      Object.assign(match, { score, best: () => hits[0], hits: union(hits) });
    }

    if (!labels || !query.matcher.decided || query.matcher.terms.length > 4) return;
    const close = query.matcher.terms.map((term, at) =>
      labels.names[at]?.size || labels.places[at]?.size || this.isUsualWord(at)
        ? undefined
        : matchWithTypos(snapshot, term, rest),
    );
    if (!close.some((typos) => typos?.keys.size)) return;
    this.typoTerms.push(...close.flatMap((typos) => typos?.terms ?? []));
    for (const listing of rest)
      if (
        this.labelsHold(
          listing.key,
          close.map((typos) => typos?.keys),
        )
      )
        this.add(listing, Tier.Typo);
  }

  async addToolText(): Promise<void> {
    const hunt: Hunt = { ...this.hunt, table: "tools" };
    this.addHits(hunt, await findHits(hunt, this.clock), Tier.Tools);
  }

  /** A word that several conversations use is no typo. */
  private isUsualWord(at: number): boolean {
    const { hits } = this.words[at] ?? {};
    const length = this.query.matcher.terms[at]?.word?.token.length ?? 0;
    return !hits || hits.size > (length > 5 ? 2 : 0);
  }

  private labelsHold(key: number, typos: (Set<number> | undefined)[] = []): boolean {
    const { names = [], places = [], excluded } = this.labels ?? {};
    return (
      !excluded?.has(key) && names.every((keys, at) => keys.has(key) || places[at]?.has(key) || typos[at]?.has(key))
    );
  }

  /** Returns the table's echoes. */
  private addHits(hunt: Hunt, hits: Hits, tier: Tier): Hits {
    const echoes = bySession(matchingRows(this.snapshot, hunt.table, { need: { token: MARKERS.echo } }), hits);
    const ranksAny = tier === Tier.Message || [...hits.keys()].some((key) => !this.matches.has(key));
    const { adjacent, whole } = ranksAny ? wellFormedHits(hunt, this.query.sequence, hits) : {};
    for (const [key, rows] of hits) {
      const echo = echoes.get(key);
      const original = echo ? rows.filter((row) => !includesRow(echo, row)) : rows;
      const isOriginal = (row: number): boolean => includesRow(original, row);
      const [adjacentRows, wholeRows] = [adjacent?.get(key), whole?.get(key)];
      const form = { adjacent: adjacentRows?.some(isOriginal), whole: wholeRows?.some(isOriginal) };
      const match = this.add(hunt.sessions.get(key)!, original.length ? tier : Tier.Echo, form, original.length);
      const formed = form.adjacent ? adjacentRows : form.whole ? wholeRows : undefined;
      if (!match.best || (match.tier === tier && original.length))
        match.best = () => formed?.filter(isOriginal) ?? (original.length ? original : rows);
      match.hits = match.hits ? union([match.hits, rows]) : rows;
    }
    return echoes;
  }

  private add(listing: Listing, tier: Tier, form: { adjacent?: boolean; whole?: boolean } = {}, hitCount = 0): Match {
    const { key } = listing;
    const known = this.matches.get(key);
    // Tool text is all that tells apart the sessions of a place.
    if (known?.tier === Tier.Place && tier === Tier.Tools) known.score *= 2 + Math.log(hitCount);
    if (known && known.tier <= tier) return known;
    const words = this.words.map(({ rarity, hits }, at) => ({
      rarity,
      messages: tier === Tier.Tools ? hitCount : (hits?.get(key)?.length ?? hitCount),
      inTitle: this.labels?.names[at]?.has(key) ?? false,
    }));
    const signals = {
      words,
      adjacent: Boolean(form.adjacent),
      whole: Boolean(form.whole),
      nearness: this.nearness(listing),
    };
    const score = Math.max(scoreOf(listing, signals, this.nowMs), tier === Tier.Title ? (known?.score ?? 0) : 0);
    const match = { listing, tier, score, hits: known?.hits, best: known?.best };
    this.matches.set(key, match);
    return match;
  }
}
