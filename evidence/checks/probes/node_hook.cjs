// Preloaded into the project's Node: asks jest or vitest for a JSON report beside its usual one.
const path = require("node:path");

const script = /[\\/](jest|vitest)(?:\.[cm]?js)?$/.exec(process.argv[1] || "");
const args = process.argv.slice(2);
const insideTest = process.env.JEST_WORKER_ID || process.env.VITEST_WORKER_ID;
const choosesOutput = args.some((arg) => /^--(json|outputFile|reporter|$)/.test(arg));

if (script && !insideTest && !choosesOutput) {
  const report = path.join(__dirname, `${script[1]}-${process.pid}.report`);
  const flags = {
    jest: ["--json", `--outputFile=${report}`],
    vitest: ["--reporter=default", "--reporter=json", `--outputFile.json=${report}`],
  };
  process.argv.push(...flags[script[1]]);
}
