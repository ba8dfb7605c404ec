/** Which sessions hold which of a query's terms. */
import { TEXT_TABLES } from "../../index/file";
import { intersection, union, type Rows, type RowsBySession } from "../../index/row-lists";
import type { SearchContext } from "../context";
import type { Term } from "../matching/terms";
import type { ParsedQuery } from "../query/parse";
import { verifiedMessages } from "../verify";
import { Evidence } from "./evidence";
import { matchLabels } from "./labels";
import { hasSlowPrefix } from "./messages";

/** A pasted stack trace has hundreds of terms, and its first lines say what it is. */
const MAX_SCORED_TERMS = 32;

export class Findings {
  evidence: Evidence[] = [];
  /** The sessions that are left after the phrases, switches and not: filters. */
  keys: number[] = [];
  /** A quick search has left some look-ups out. */
  isIncomplete = false;

  private constructor(private readonly quick: boolean) {}

  /** `keys` come most recently active first, which is the order in which text is verified. */
  static async of(context: SearchContext, query: ParsedQuery, keys: number[], quick = false): Promise<Findings> {
    const findings = new Findings(quick);
    const { excluded, tainted } = await exclusions(context, query.excluded, keys);
    const evidence = (findings.evidence = query.terms.map((term) => new Evidence(context, term, excluded)));
    const scored = new Set(query.scored.slice(0, MAX_SCORED_TERMS));
    const isRequired = ({ term }: Evidence): boolean => query.required.includes(term);

    // Verifying takes the most time, so it comes last, when the fewest sessions are left.
    let left = keys;
    for (const each of evidence.filter(({ term }) => term.decided))
      await (scored.has(each.term) ? each.read(left) : each.readLabels());
    const undecided = evidence.filter(({ term }) => !term.decided);
    if (undecided.length)
      left = await findings.holding(
        left,
        evidence.filter((each) => isRequired(each) && each.term.decided),
      );
    for (const each of [...undecided.filter(isRequired), ...undecided.filter((other) => !isRequired(other))]) {
      await each.read(left);
      if (isRequired(each)) left = left.filter((key) => each.isIn(key));
    }

    await findings.lookUp(left.filter((key) => tainted.has(key)));
    findings.keys = tainted.size
      ? left.filter((key) => !tainted.has(key) || findings.hasAllInOnePlace(key, tainted.get(key)!))
      : left;
    return findings;
  }

  /** For a list: the sessions whose titles or tags hold the terms, if there are any, and that no not: term taints. */
  static async ofTitles(context: SearchContext, query: ParsedQuery, keys: number[]): Promise<Findings> {
    const findings = new Findings(false);
    const { tainted } = await exclusions(context, query.excluded, keys);
    const evidence = (findings.evidence = query.terms.map((term) => new Evidence(context, term, new Map())));
    for (const each of evidence) await each.readLabels();
    findings.keys = keys.filter(
      (key) => !tainted.has(key) && evidence.every(({ labels }) => labels.get(key) === "name"),
    );
    return findings;
  }

  /** Those of these sessions that hold all of these terms. */
  async holding(keys: number[], evidence = this.evidence): Promise<number[]> {
    let left = keys;
    const cost = (each: Evidence): number => TEXT_TABLES.filter((table) => !each.isReadWhole(table)).length;
    for (const each of evidence.toSorted((a, b) => cost(a) - cost(b))) {
      for (const table of TEXT_TABLES) {
        const lacking = each.isReadWhole(table) ? [] : left.filter((key) => !each.isIn(key));
        if (lacking.length === 0) continue;
        if (!this.quick) await each.count(table, lacking);
        else if (table === "tools" && hasSlowPrefix(table, each.term.query(table))) this.isIncomplete = true;
        else await each.lookUp(table, lacking);
      }
      left = left.filter((key) => each.isIn(key));
    }
    return left;
  }

  /** Completes what is known of these sessions. A quick search reads their tool text only to learn what they lack. */
  async lookUp(keys: number[]): Promise<void> {
    for (const each of keys.length ? this.evidence : []) {
      await each.lookUp("chat", keys);
      if (!this.quick) await each.lookUp("tools", keys);
      else if (!each.isReadWhole("tools")) {
        this.isIncomplete = true;
        await this.holding(keys, [each]);
      }
    }
  }

  missingIn(key: number): Term[] {
    return this.evidence.filter((each) => !each.isIn(key)).map(({ term }) => term);
  }

  /** The messages that hold every term. If the conversation has none, also those that hold the terms between them. */
  hitsIn(key: number): Rows {
    const [chat, tools] = TEXT_TABLES.map((table) => this.evidence.map((each) => each.rows(table, key))) as [
      Rows[],
      Rows[],
    ];
    const [chatWithAll, toolsWithAll] = [intersection(chat), intersection(tools)];
    if (chatWithAll.length) return union([chatWithAll, toolsWithAll]);
    if (toolsWithAll.length) return union([toolsWithAll, ...(chat.every((rows) => rows.length) ? chat : [])]);
    return union(chat.map((rows, at) => (rows.length ? rows : tools[at])));
  }

  private hasAllInOnePlace(key: number, isInLabels: boolean): boolean {
    const inOneMessage = TEXT_TABLES.some(
      (table) => intersection(this.evidence.map((each) => each.rows(table, key))).length,
    );
    return (
      inOneMessage || (!isInLabels && this.evidence.length > 0 && this.evidence.every(({ labels }) => labels.has(key)))
    );
  }
}

/**
 * The messages that hold a not: term. A session whose conversation or labels hold one is tainted, and is listed only
 * if a single message, or its labels, have the whole query without it. Each says whether its labels are tainted.
 */
async function exclusions(
  context: SearchContext,
  terms: Term[],
  keys: number[],
): Promise<{ excluded: RowsBySession; tainted: Map<number, boolean> }> {
  const [excluded, tainted] = [new Map<number, Rows>(), new Map<number, boolean>()];
  for (const term of terms) {
    for (const table of TEXT_TABLES) {
      for (const [key, rows] of await verifiedMessages(context, table, term, keys)) {
        excluded.set(key, union([excluded.get(key), rows]));
        if (table === "chat" && !tainted.has(key)) tainted.set(key, false);
      }
    }
    for (const [key, field] of await matchLabels(context, term)) if (field === "name") tainted.set(key, true);
  }
  return { excluded, tainted };
}
