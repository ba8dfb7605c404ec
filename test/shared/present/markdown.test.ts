import { codeBlock, escapeMarkdown, inlineCode, markMatches, safeMarkdown } from "@leftoff/shared";
import fc from "fast-check";
import markdownIt from "markdown-it";

const render = (markdown) => markdownIt({ html: true }).render(markdown);
const ACTIVE = /<(img|a|script)\b/;
const PIECES = [
  "![x](http://e/x)",
  "[x](command:a)",
  "<img src=x>",
  "<http://e>",
  "[x]: http://e\n",
  "![x]",
  "`",
  "```",
  "~~~",
  "\n",
  "\n",
  "\n\n",
  " ",
  "    ",
  "|",
  "h|h\n-|-\n",
  "> ",
  "- ",
  "\\",
  "a",
  "\u2028",
  "\r",
  "\u00a0",
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 12, size: "max" }).map((pieces) => pieces.join(""));
const examples = [
  "~~~ `a`\n~~~\n![x](http://e/x)",
  "~~~\u2028\n~~~\n![x](http://e/x)",
  "h|h\n-|-\n`a|b` `![x](http://e/x)`",
].map((text) => [text]);

test.each(Object.entries({ safeMarkdown, escapeMarkdown, codeBlock, inlineCode }))(
  "no image, link or HTML comes of %s, and it does not swallow what follows",
  (_, write) => {
    fc.assert(
      fc.property(hostile, (text) => {
        const html = render(`${write(text)}\n\n# Next`);
        expect(html).not.toMatch(ACTIVE);
        expect(html).toContain("<h1>Next</h1>");
      }),
      { seed: 20_264, numRuns: 3000, examples },
    );
  },
);

test("a message keeps its own formatting", () => {
  expect(render(safeMarkdown("**Use** `a<b>`\n\n```js\nlist[0](x)\n```"))).toBe(
    '<p><strong>Use</strong> <code>a&lt;b&gt;</code></p>\n<pre><code class="language-js">list[0](x)\n</code></pre>\n',
  );
});

test("a match that ends in punctuation is still bold", () => {
  expect(render(markMatches("c++now", [[0, 3]]))).toBe("<p><strong>c</strong>++now</p>\n");
});
