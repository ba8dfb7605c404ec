const fs = require("node:fs");

// A background indexer may still be finishing, hence the retries.
module.exports = () => fs.rmSync(process.env.LEFTOFF_TEST_SCRATCH, { recursive: true, force: true, maxRetries: 10 });
