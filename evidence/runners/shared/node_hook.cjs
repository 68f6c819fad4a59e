// Preloaded into the project's Node. Adds the flags that a runner's probe has left beside it.
const fs = require("node:fs");
const path = require("node:path");

const runner = path.basename(process.argv[1] || "").replace(/\.[cm]?js$/, "");
const file = path.join(__dirname, `${runner}.flags.json`);
// A runner that a test starts is that test's business.
const insideTest = process.env.JEST_WORKER_ID || process.env.VITEST_WORKER_ID;

if (!insideTest && fs.existsSync(file)) addFlags(require(file));

function addFlags(flags) {
  const given = process.argv.slice(2);
  const output = path.join(__dirname, `${runner}-${process.pid}`);
  process.argv.splice(2, 0, ...flags.first);
  process.argv.push(...flags.last);
  for (const { words, unless, needs } of flags.optional) {
    if (given.some((word) => new RegExp(unless).test(word))) continue;
    if (needs && !isInstalled(needs)) continue;
    process.argv.push(...words.map((word) => word.replace("{output}", () => output)));
  }
}

function isInstalled(name) {
  try {
    return Boolean(require.resolve(`${name}/package.json`, { paths: [process.cwd()] }));
  } catch {
    return false;
  }
}
