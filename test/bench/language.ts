// Seeded text with the statistics of real text: words follow Zipf's law, and tool output is full of identifiers,
// paths, numbers and hashes, many of them never seen twice.
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../support/scratch";

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

export function seeded(seed) {
  let state = seed | 0;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  const hex = (length) => {
    let digits = "";
    while (digits.length < length) digits += HEX_PAIRS[below(256)];
    return digits;
  };
  return {
    next,
    below,
    hex,
    pick: (items) => items[below(items.length)],
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
    /** Log-normal, with this mean. */
    around: (mean, spread = 1) =>
      Math.ceil(
        mean *
          Math.exp(spread * Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()) - spread ** 2 / 2),
      ),
  };
}

const VOCABULARY_SIZE = 120_000;

/** The English of Node's own documentation comments, by frequency, then compounds of it for the long tail. */
function rankedWords() {
  const folder = path.join(ROOT, "node_modules/@types/node");
  const counts = new Map();
  for (const file of fs
    .readdirSync(folder)
    .filter((name) => name.endsWith(".d.ts"))
    .sort()) {
    const prose = fs.readFileSync(path.join(folder, file), "utf8").match(/^\s*\* [A-Za-z][^=;{]*$/gm) ?? [];
    for (const word of prose.join(" ").match(/\b[A-Za-z][a-z]*\b/g) ?? [])
      counts.set(word.toLowerCase(), (counts.get(word.toLowerCase()) ?? 0) + 1);
  }
  const words = new Set([...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word));
  const stems = [...words].filter((word) => word.length > 4);
  const random = seeded(1);
  while (words.size < VOCABULARY_SIZE)
    words.add(random.pick(stems).slice(0, 3 + random.below(3)) + random.pick(stems).slice(-3 - random.below(3)));
  return [...words];
}

export const WORDS = rankedWords();

const STEEPNESS = 0.08;
const TAIL = 1 - VOCABULARY_SIZE ** -STEEPNESS;

/** Inverts the distribution in which a word's frequency falls as its rank to the power 1.08. */
const zipfRank = (uniform) => Math.floor((1 - uniform * TAIL) ** (-1 / STEEPNESS)) - 1;

/** Real files and logs keep coming back to the same few names. This repeats a recent draw that often. */
function bursty(random, draw, memory, repeatShare) {
  const recent = Array.from({ length: memory }, draw);
  return () => {
    const slot = random.below(memory);
    return random.next() < repeatShare ? recent[slot] : (recent[slot] = draw());
  };
}

/** The repeat shares make tool text about as varied as that of real transcripts; see docs/performance.md. */
export function language(random) {
  const word = () => WORDS[zipfRank(random.next())];
  const capital = (text) => text[0].toUpperCase() + text.slice(1);
  const noun = () => WORDS[30 + (zipfRank(random.next()) % 20_000)];
  const shapes = [
    () => noun() + capital(noun()),
    () => `${noun()}_${noun()}`,
    () => noun() + capital(noun()) + capital(noun()),
    noun,
  ];
  const names = Array.from({ length: 1500 }, (_, at) => shapes[at % 4]());
  const anyName = () => names[Math.floor(names.length * random.next() ** 3)];
  const files = Array.from(
    { length: 400 },
    () => `src/${noun()}/${anyName()}.${random.pick(["ts", "tsx", "py", "go"])}`,
  );
  const name = bursty(random, anyName, 8, 0.88);
  const file = bursty(random, () => files[Math.floor(files.length * random.next() ** 2)], 3, 0.85);
  const toolWord = bursty(random, word, 16, 0.8);
  const id = bursty(random, () => random.hex(8), 2, 0.7);
  const words = (count, draw = word) => {
    let text = draw();
    while (--count) text += ` ${draw()}`;
    return text;
  };
  const fill = (length, piece) => {
    let text = "";
    for (let line = 1; text.length < length; line++) text += piece(line);
    return text;
  };
  const sentence = () =>
    `${capital(words(4 + random.below(14)))}${random.next() < 0.3 ? ` \`${name()}\`` : ""}${random.next() < 0.03 ? " — café 設定" : ""}. `;
  const statements = [
    () => `    const ${name()} = await ${name()}(${name()}, ${random.below(10)});`,
    () => `    if (!${name()}.${name()}) return ${name()};`,
    () => `export function ${name()}(${name()}: ${capital(name())}) {`,
    () => `    // ${words(8, toolWord)}`,
    () => `import { ${name()} } from "./${file()}";`,
    () => "}",
  ];
  const logLines = [
    () => `${file()}:${random.below(900)}: ${words(7, toolWord)}`,
    () => `[14:07:${random.below(60)}] INFO ${words(6, toolWord)} id=${id()}`,
    () => `  ✓ ${words(8, toolWord)} (${random.below(30)} ms)`,
    () => `    at ${name()} (/srv/app/${file()}:${random.below(900)}:${random.below(20)})`,
  ];
  return {
    file,
    words,
    name,
    prose: (length) => fill(length, sentence).trim(),
    code: (length) => fill(length, () => `${random.pick(statements)()}\n`),
    listing: (length) => fill(length, (line) => `${String(line).padStart(6)}→${random.pick(statements)()}\n`),
    log: (length) => fill(length, () => `${random.pick(logLines)()}\n`),
  };
}
