/**
 * Makes, renews and drops kept copies. A copy goes for one of four reasons, and for no other:
 *   the session was forgotten;
 *   it is no longer called for, and its original contains all of it;
 *   it is unmarked, and the user deleted its original;
 *   it is unmarked, and among the oldest past the size limit.
 * The last three wait while the marks are damaged or the clock has gone back.
 */
import type { Transcript } from "../../agents/agent";
import type { SessionRef } from "../../api";
import { messageOf } from "../../base/errors";
import { DAY_MS, HOUR_MS } from "../../base/period";
import { sessionKey } from "../../base/session-ref";
import type { Services } from "../../sessions/services";
import { listKept, removeKept, tidyKept, updateKept, type KeptCopy, type Original } from "../../user/kept";
import { checkCopies, damagedFolders } from "../../user/kept/checks";
import { countsAsMarked, deletionTimeMs, MARK_RECEIPTS, whoDeleted } from "../../user/kept/deletion";
import { storeKept, type Files } from "../../user/kept/store";
import { FORGOTTEN, type Marks } from "../../user/marks";
import { setAsideFiles } from "../../user/user-data";
import { findOriginals, type Found } from "./originals";

/** Copying this early lets Leftoff go unused for two weeks without losing a session. */
const NEARING_DAYS = 15;
/** A session larger than this is copied again only once it has been quiet for an hour. */
const LARGE_BYTES = 32 * 2 ** 20;

export interface KeepOptions {
  /** When the copies were last seen to. */
  lastRunAtMs?: number;
  /** Checks and renews this session's copy at once, and drops nothing. */
  only?: SessionRef;
}

/** A session that has a copy, or should have one. */
interface Item {
  original: Original;
  marked: boolean;
  copy?: KeptCopy;
  found?: Found;
}

/** Call it with the keep lock held. Returns what could not be done, as lines for the user. */
export async function keepCopies(services: Services, { lastRunAtMs = 0, only }: KeepOptions): Promise<string[]> {
  const { environment, user } = services;
  const copies = new Map(listKept(environment, "records").map((copy) => [sessionKey(copy), copy]));
  if (services.config.keep === "off" && copies.size === 0 && !only) return [];
  const originals = await findOriginals(services, copies);
  const doubted = only && copies.get(sessionKey(only));
  if (!only || doubted) await checkCopies(environment, [...copies.values()], doubted);

  const items = [...new Set(only ? [sessionKey(only)] : [...copies.keys(), ...originals.found.keys()])].flatMap(
    (name): Item | never[] => {
      const [copy, found] = [copies.get(name), originals.found.get(name)];
      const original = found?.original ?? copy;
      return original ? { original, copy, found, marked: countsAsMarked(user, copy ?? original) } : [];
    },
  );
  items.sort((a, b) => Number(b.marked) - Number(a.marked) || b.original.modifiedAtMs - a.original.modifiedAtMs);

  const clockWentBack = Date.now() < lastRunAtMs - HOUR_MS;
  const keeper = new Keeper(services, {
    mayDrop: !only && !clockWentBack && setAsideFiles(environment).length === 0,
    atOnce: Boolean(only),
    isGone: (copy) => !clockWentBack && originals.isGone(copy),
  });
  const problems: string[] = [];
  for (const item of items) {
    await keeper.settle(item).catch((cause: unknown) => {
      const { id } = item.original;
      problems.push(
        `Could not keep a copy of session ${id}: ${messageOf(cause)}. It is tried again at the next refresh.`,
      );
    });
  }
  // Asked last, since a session may be forgotten while it is being copied.
  const forgotten = new Map(user.collection(FORGOTTEN).entries());
  for (const { original } of items) if (forgotten.has(sessionKey(original))) await removeKept(environment, original);
  await tidyKept(environment);
  return problems;
}

async function filesOf({ agent: { retention }, transcript }: Found): Promise<Files> {
  const placeOf = async (copy: Transcript): Promise<{ home: string; paths: string[] }> => ({
    home: copy.home,
    paths: (await retention?.files(copy)) ?? [],
  });
  const diverged = await Promise.all((transcript.diverged ?? []).map(placeOf));
  return { paths: (await placeOf(transcript)).paths, diverged, stateFiles: retention?.stateFiles };
}

interface Run {
  mayDrop: boolean;
  atOnce: boolean;
  isGone(copy: KeptCopy): boolean;
}

/** Takes marked sessions first and then the newest, so that the size limit falls on the oldest unmarked ones. */
class Keeper {
  private usedBytes = 0;
  private readonly damaged: Set<string>;

  constructor(
    private readonly services: Services,
    private readonly run: Run,
  ) {
    this.damaged = damagedFolders(services.environment);
  }

  async settle({ original, marked, found, copy }: Item): Promise<void> {
    const { environment, config, user } = this.services;
    const name = sessionKey(original);
    const isCalledFor = found && this.isCalledFor(found, marked);
    if (!copy && !isCalledFor) return;

    const capBytes = marked ? Infinity : config.keepMaxMegabytes * 2 ** 20;
    // What did not fit last time, so that it is not compressed at every refresh only to be dropped again.
    const tooLarge = user.collection<{ stamp: string; storedBytes: number }>("kept-too-large");
    if (copy) copy = await this.noteMarks(copy, marked);
    if (found && !this.serves(copy, original)) {
      const known = tooLarge.get(name);
      const expectedBytes = known?.stamp === original.stamp ? known.storedBytes : 0;
      if (!copy && this.usedBytes + expectedBytes >= capBytes) return void (this.usedBytes += expectedBytes);
      const files = await filesOf(found);
      copy = await this.noteMarks(await storeKept(environment, { ...original, marked: copy?.marked }, files), marked);
    }
    if (!copy) return;
    if (!found && !copy.deletedBy && this.run.isGone(copy))
      copy = await updateKept(environment, copy, { deletedBy: whoDeleted(copy) });

    const isSpare = found
      ? !isCalledFor && !copy.holdsMore && copy.stamp === original.stamp
      : !marked && copy.deletedBy === "user";
    if (!isSpare) this.usedBytes += copy.storedBytes;
    if (!this.run.mayDrop || !(isSpare || this.usedBytes > capBytes)) return;
    // The user may have marked it since this run began.
    if (!marked && countsAsMarked(user, copy)) return;
    if (!isSpare && found) tooLarge.set(name, { stamp: original.stamp, storedBytes: copy.storedBytes });
    await removeKept(environment, original);
  }

  private isCalledFor({ original, policy }: Found, marked: boolean): boolean {
    const { user, sessions } = this.services;
    if (marked)
      return policy.keep !== "off" || Boolean(user.collection<Marks>("marks").get(sessionKey(original))?.keep);
    const isNearing = deletionTimeMs(original) - Date.now() <= NEARING_DAYS * DAY_MS;
    return policy.keep === "all" && isNearing && (sessions.catalog.find(original)?.messageCount ?? 0) > 0;
  }

  private serves(copy: KeptCopy | undefined, original: Original): boolean {
    if (!copy || copy.deletedBy || this.damaged.has(copy.folderName)) return false;
    if (copy.limitDays !== original.limitDays || copy.home !== original.home || copy.machine !== original.machine)
      return false;
    if (copy.stamp === original.stamp && copy.modifiedAtMs === original.modifiedAtMs) return true;
    return (
      !this.run.atOnce && original.sizeBytes > LARGE_BYTES && Math.abs(Date.now() - original.modifiedAtMs) < HOUR_MS
    );
  }

  /** The receipt comes first and goes last: a record that says "marked" without one is taken to mean lost marks. */
  private async noteMarks(copy: KeptCopy, marked: boolean): Promise<KeptCopy> {
    const { environment, user, marks } = this.services;
    const [receipts, name] = [user.collection<true>(MARK_RECEIPTS), sessionKey(copy)];
    if (marks.has(copy) && !receipts.get(name)) receipts.set(name, true);
    const noted = marked === Boolean(copy.marked) ? copy : await updateKept(environment, copy, { marked });
    if (!marked && receipts.get(name)) receipts.delete(name);
    return noted;
  }
}
