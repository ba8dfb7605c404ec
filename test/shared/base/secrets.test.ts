import fc from "fast-check";
import { maskSecrets } from "../../../shared/src/base/secrets";

// Put together here, so that no scanner takes this file for a leak.
const BODY = "Zx81Qm4Lp0Vt7Rb2Nc9Hs5Kd3Wf6Jy1Ga8Ue";
const KEY_LINES = `${BODY}${BODY}\n${BODY}+/${BODY}==`;

test.each([
  "sk-ant-api03-",
  "sk-proj-",
  "sk_live_",
  "whsec_",
  "ghp_",
  "github_pat_",
  "glpat-",
  "xoxb-",
  "AIza",
  "npm_",
  "hf_",
])("masks a token that starts with %s, wherever it stands", (prefix) => {
  const token = prefix + BODY;
  expect(maskSecrets(`use ${token}, then "${token}"`)).toBe('use [masked], then "[masked]"');
  expect(maskSecrets(JSON.stringify({ content: `line\n${token}` }))).not.toContain(BODY);
});

test.each([
  [`AKIA${"A1B2".repeat(4)}`, "[masked]"],
  [`eyJ${BODY}.eyJ${BODY}.${BODY}`, "[masked]"],
  ["postgres://app:s3cr3t!@db:5432/app", "postgres://app:[masked]@db:5432/app"],
  [`curl -H "Authorization: Basic ${BODY}" x`, 'curl -H "Authorization: Basic [masked]" x'],
  [`Bearer ${BODY}`, "Bearer [masked]"],
  ["curl -s -u admin:opensesame https://example.com", "curl -s -u admin:[masked] https://example.com"],
  ["deploy --token abc123def --yes", "deploy --token [masked] --yes"],
  ["export DB_PASSWORD=swordfish && make", "export DB_PASSWORD=[masked] && make"],
  ["mysql --password=swordfish", "mysql --password=[masked]"],
  [`AWS_SECRET_ACCESS_KEY=${BODY}/+x`, "AWS_SECRET_ACCESS_KEY=[masked]"],
  [`aws_secret_access_key = ${BODY}`, "aws_secret_access_key = [masked]"],
  ['{"password": "correct horse"}', '{"password": "[masked]"}'],
  [`{"text":"{\\"apiKey\\":\\"${BODY}\\"}"}`, '{"text":"{\\"apiKey\\":\\"[masked]\\"}"}'],
  [`https://example.com/?access_token=${BODY}&page=2`, "https://example.com/?access_token=[masked]&page=2"],
  [`https://hooks.slack.com/services/T1/B2/${BODY}`, "https://hooks.slack.com/services/[masked]"],
])("masks %s", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
  expect(maskSecrets(masked)).toBe(masked);
});

test("masks a private key, whole or cut off", () => {
  const start = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");
  const end = start.replace("BEGIN", "END");
  expect(maskSecrets(`${start}\n${KEY_LINES}\n${end}\nafter`)).toBe(`${start}[masked]${end}\nafter`);
  expect(maskSecrets(`${start}\n${KEY_LINES}\nand so on`)).toBe(`${start}[masked]\nand so on`);
});

test.each([
  "const token = await readToken(request);",
  "password: string;",
  "max_tokens: 4096",
  "apiKey: process.env.API_KEY_V2,",
  "GITHUB_TOKEN=$TOKEN_FROM_CI",
  "token: ${{ secrets.NPM_TOKEN }}",
  "if (token === expected1234567) return;",
  "the task-runner-configuration-v2 and sk-learn-is-a-library-name",
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 in 6b35f37c-05cf-467b-a5e9-18738427ad3f",
  "ssh://git@github.com:22/acme/app and http://localhost:3000/a@b",
])("leaves %s alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("keeps well-formed text well-formed", () => {
  fc.assert(fc.property(fc.string({ unit: "grapheme" }), (text) => maskSecrets(`password="${text}`).isWellFormed()));
});

test.each([
  "sk-",
  "eyJaaaaaaaaa",
  "://a:",
  "token=",
  "curl ",
  "Bearer ",
  "-----BEGIN PRIVATE " + "KEY-----",
  "token=a.b",
])("gets through a megabyte of %s", (piece) => {
  expect(maskSecrets(`${piece.repeat(1e6 / piece.length)} end`)).toMatch(/ end$/);
});
