const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

module.exports = () => {
  process.env.LEFTOFF_TEST_SCRATCH = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "leftoff-test-")));
};
