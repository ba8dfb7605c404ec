const MASK = "[masked]";

const TOKEN_SHAPES = [
  /sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}/, // Anthropic, OpenAI and those that copy them
  /[sr]k_(?:live|test)_\w{10,}|whsec_[\w+/=]{16,}/, // Stripe
  /gh[pousr]_\w{16,}|github_pat_\w{16,}|gl(?:pat|dt|rt)-[\w.-]{16,}/,
  /xox[a-z]-[\w-]{10,}|xapp-\d-[\w-]{10,}/, // Slack
  /(?:AKIA|ASIA)[A-Z\d]{16}/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/, // Google
  /(?:npm|hf|gsk|dop_v1|shpat|sbp|lin_api|ntn)_[A-Za-z\d]{30,}|(?:xai|pplx)-[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/, // SendGrid
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}(?:\.[\w-]*)?/, // JSON web tokens
];
// In a tool's JSON input a line starts after the two characters \n.
const TOKEN = new RegExp(
  `(?:(?<![\\w-])|(?<=\\\\[nt]))(?:${TOKEN_SHAPES.map((shape) => shape.source).join("|")})`,
  "g",
);

// A key that was cut off has no last line, so its body is recognised as well.
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----)(?:(?:(?!-----)[^]){0,16000}(?=-----END )|(?:(?:\s|\\n){1,40}[A-Za-z\d+/=]{16,}){1,400})/g;

/** The first group is what gives the secret away, and stays. */
const INTRODUCED = [
  /(:\/\/[^\s:/@]{0,200}:)(?![$<{*])[^\s/@]{1,500}(?=@)/g,
  /(\bAuthorization\\?["']?[:=] {0,3}\\?["']?(?:Bearer|Basic|Token) )[\w.~+/=-]{8,}/gi,
  /(\bBearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{16,}/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{16,}/g,
  /(\bcurl [^\n]{0,300}?(?:-u|--user) ["']?[^\s:"']{1,100}:)(?!\$)[^\s"']+/g,
  /( --(?:password|token|api-key|secret) ["']?)(?![$<-])(?=[^\s"']{0,200}\d)[^\s"']{6,}/g,
];

const ASSIGNMENT =
  /((?:pass(?:word|wd|phrase)|_pass|_pwd|secret|token|credentials?|(?:api|access|secret|private|account|signing|encryption)[_-]?key)\\?["']?(?: {0,3}(?::=|[:=]) {0,3}))(?:(\\?["'])([^"'\\\n]{4,500})(?=\\?["']|$)|([^\s"'`\\,;&]{4,}))/gi;
const STANDS_FOR_A_VALUE = /^[$<{[(%*=>/~]|^(?:true|false|null|none|undefined|your[_ -].*)$/i;
const CODE = /[([<]|^[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]{0,24})+[)}!]*$/;

/** `token = readToken()` and `password: string` are code, and a note that hid them would be harder to use. */
function isSecret(name: string, value: string, quoted: boolean): boolean {
  if (STANDS_FOR_A_VALUE.test(value)) return false;
  const isPassword = /^_?(?:pass|pwd)/i.test(name);
  if (quoted) return isPassword || (value.length >= 8 && !value.includes(" "));
  if (/^[A-Z_]+=$/.test(name) || (isPassword && /\w=$/.test(name))) return !/^[\w.]+\(/.test(value);
  if (CODE.test(value)) return false;
  return value.length >= (isPassword ? 6 : 12) && (/\d/.test(value) || value.length >= 32);
}

/** Hides API keys, tokens, passwords and private keys, known by their shape or by the name they are given. */
export function maskSecrets(text: string): string {
  const shapesMasked = text.replace(PRIVATE_KEY, `$1${MASK}`).replace(TOKEN, MASK);
  return INTRODUCED.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), shapesMasked).replace(
    ASSIGNMENT,
    (whole, name: string, quote: string | undefined, quoted: string | undefined, bare: string | undefined) =>
      isSecret(name, quoted ?? bare ?? "", quote !== undefined) ? `${name}${quote ?? ""}${MASK}` : whole,
  );
}
