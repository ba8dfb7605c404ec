import type { Range, Switches } from "../../api";
import { fold, isUnspaced, jointOf, partsOf, runsOf, tokenOf, withoutLineNumbers, type Run } from "../../base/words";
import type { TextTable } from "../../index/file";
import type { TokenQuery } from "../../index/token-query";
import { cached } from "../cache";
import { findForms, findText, sharedStart } from "./find";
import { FoldedText, type Edge } from "./folded-text";
import { literalQuery } from "./literal";
import { formsOf } from "./word-forms";

/** One thing that is searched for. */
export interface Term {
  /** Equal for terms that match alike. */
  key: string;
  typed: string;
  /** The index alone can tell which messages hold it. */
  decided: boolean;
  query(table: TextTable): TokenQuery;
  /** At most `limit` matches. */
  find(text: FoldedText, table: TextTable, limit: number): Range[];
  /** Present for a plain word. */
  word?: { token: string; prefix: boolean };
  /** For a word that may still be being typed: that word, taken as complete. */
  complete?: Term;
  quoted?: boolean;
  /** It may take any time at all. */
  unbounded?: boolean;
}

/** `literal` leaves out a word's other forms. */
type Options = Switches & { literal?: boolean };

/** "retries" matches "retry" too. "retryPolicy" matches that word, or "retry" and "policy" apart. */
export function wordTerm(typed: string, typing: boolean, options: Options = {}): Term {
  const { matchCase = false, wholeWord = false } = options;
  const decided = !matchCase && !wholeWord;
  const token = tokenOf(typed);
  const prefix = typing && !wholeWord;
  const forms = decided && !options.literal ? cached(undefined, `forms of ${token}`, () => formsOf(token)) : [token];
  const parts = decided ? partsOf(typed).map(tokenOf).filter(Boolean) : [token];
  const isPrefix = (at: number): boolean => prefix && at === parts.length - 1;
  const choices: TokenQuery[] = [
    { token, prefix },
    ...forms.filter((form) => (prefix ? !form.startsWith(token) : form !== token)).map((form) => ({ token: form })),
    ...(parts.length > 1 ? [{ all: parts.map((part, at) => ({ token: part, prefix: isPrefix(at) })) }] : []),
  ];
  const edge: Edge = wholeWord ? "whole" : "part";
  const start = sharedStart(forms);
  const isOpen = prefix || token.length < fold(typed).length;
  return {
    key: `word ${matchCase ? typed : parts.join(" ")} ${prefix} ${matchCase} ${wholeWord} ${forms.length}`,
    typed,
    decided,
    word: { token, prefix },
    complete: prefix && decided ? wordTerm(typed, false) : undefined,
    query: () => ({ any: choices }),
    find(searched, table, limit) {
      if (!decided)
        return findText(searched, matchCase ? typed : token, matchCase, [edge, isOpen ? "anywhere" : edge], limit);
      const text =
        table === "tools" && /^\d/.test(token) ? new FoldedText(withoutLineNumbers(searched.original)) : searched;
      const whole = findForms(text, start, forms, isOpen, limit);
      if (whole.length || parts.length < 2) return whole;
      const found = parts.map((part, at) => findForms(text, part, [part], isPrefix(at), limit));
      return found.every((ranges) => ranges.length) ? found.flat().sort((a, b) => a[0] - b[0]) : [];
    },
  };
}

/** ACTIVE_COMMITTED, ENT-95, #186 or a path. A number that goes on is another number, so it is never a prefix. */
function compoundTerm(typed: string, joints: string[], typing: boolean): Term {
  const prefix = typing && !/\d$/.test(typed);
  const isPrefix = (at: number): boolean => prefix && at === joints.length - 1;
  const patternOf = (folded: string): RegExp =>
    new RegExp(
      folded
        .replace(/\\+/g, "/")
        .replaceAll(".", "\\.")
        .replaceAll("/", String.raw`(?:/|\\+)`),
      "g",
    );
  const whole = patternOf(fold(typed));
  const find = (text: FoldedText, pattern: RegExp, isOpen: boolean, limit: number): Range[] =>
    findText(text, pattern, false, ["part", isOpen ? "anywhere" : "part"], limit);
  return {
    key: `compound ${joints.join(" ")} ${prefix}`,
    typed,
    decided: true,
    complete: prefix ? compoundTerm(typed, joints, false) : undefined,
    query: () => ({ all: joints.map((token, at) => ({ token, prefix: isPrefix(at) })) }),
    find(text, _table, limit) {
      const found = find(text, whole, prefix, limit);
      if (found.length || joints.length < 2) return found;
      // The index also takes a message that has each of the joints somewhere.
      const apart = joints.map((joint, at) => find(text, patternOf(joint.slice(1)), isPrefix(at), limit));
      return apart.every((ranges) => ranges.length) ? apart.at(-1)! : [];
    },
  };
}

/**
 * Any run of white space matches any other. In conversation a phrase may start mid-word; in tool text it starts
 * with a word or a part of one, which lets the index narrow it.
 */
export function phraseTerm(
  typed: string,
  { matchCase = false, wholeWord = false }: Switches = {},
  startsWord = false,
): Term {
  const wanted = matchCase ? typed : fold(typed);
  const pattern = /\s/.test(wanted)
    ? new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "g")
    : wanted;
  const startEdge = (table: TextTable): Edge =>
    wholeWord ? "whole" : startsWord || table === "tools" ? "part" : "anywhere";
  const [only, ...others] = runsOf(typed);
  return {
    key: `phrase ${wanted} ${matchCase} ${wholeWord} ${startsWord}`,
    typed,
    // The index holds each character and each pair of unspaced text.
    decided: !others.length && only?.run === typed && isUnspaced(typed) && [...typed].length <= 2,
    query: (table) => literalQuery(typed, startEdge(table) !== "anywhere", wholeWord),
    find: (text, table, limit) =>
      findText(text, pattern, matchCase, [startEdge(table), wholeWord ? "whole" : "anywhere"], limit),
  };
}

/** The piece's runs, in groups that are joined to each other. */
function compoundsOf(piece: string, runs: Run[]): { start: number; end: number; joints: string[] }[] {
  const compounds: ReturnType<typeof compoundsOf> = [];
  for (const [at, run] of runs.entries()) {
    const joint = jointOf(piece, runs[at - 1], run);
    const isNumbered = joint?.startsWith("_#");
    if (!joint || isNumbered) compounds.push({ start: run.start - (isNumbered ? 1 : 0), end: 0, joints: [] });
    compounds.at(-1)!.end = run.start + run.run.length;
    if (joint) compounds.at(-1)!.joints.push(joint);
  }
  return compounds;
}

/** The terms of a piece of the query between spaces. `typing` says that nothing follows it. */
export function termsOfPiece(piece: string, typing: boolean, options: Options): Term[] {
  const runs = runsOf(piece).filter(({ run }) => tokenOf(run));
  const compounds = compoundsOf(piece, runs);
  // In "c++" and "a.b(c)" the punctuation is the point.
  const isSymbolic =
    runs.length > 0 && runs.every(({ run }) => run.length === 1 && !isUnspaced(run)) && /[^\p{L}\p{N}'’]/u.test(piece);
  if (isSymbolic && compounds[0]!.end - compounds[0]!.start < piece.length) return [phraseTerm(piece, options, true)];
  return compounds.map(({ start, end, joints }) => {
    const [text, isLast] = [piece.slice(start, end), typing && end === piece.length];
    if (joints.length === 0) return isUnspaced(text) ? phraseTerm(text) : wordTerm(text, isLast, options);
    return options.matchCase || options.wholeWord
      ? phraseTerm(text, options, true)
      : compoundTerm(text, joints, isLast);
  });
}

/** A repeated term counts once, and as complete. */
export function distinctTerms(terms: Term[]): Term[] {
  const distinct = new Map<string, Term>();
  for (const term of terms) if (term.quoted || !distinct.has(term.key)) distinct.set(term.key, term);
  return [...distinct.values()].filter(({ complete }) => !complete || !distinct.has(complete.key));
}
