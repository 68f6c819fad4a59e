// Preloaded into the project's Node: asks jest or vitest for a JSON report beside its usual one.
const path = require("node:path");

const script = /[\\/](jest|vitest)(?:\.[cm]?js)?$/.exec(process.argv[1] || "");
const args = process.argv.slice(2);
const insideTest = process.env.JEST_WORKER_ID || process.env.VITEST_WORKER_ID;
const choosesOutput = args.some((arg) => /^--(json|outputFile|reporter|$)/.test(arg));

const wishes = script && !insideTest ? require("./wishes.json") : {};

if (wishes.plan) {
  const files = Object.keys(wishes.plan.odds);
  // jest's options may take lists, and vitest's first word is its command.
  if (script[1] === "jest") process.argv.splice(2, 0, ...files, "--runTestsByPath");
  else process.argv.push(...files);
}

if (wishes.lcov && !args.some((arg) => /^--(coverage|collectCoverage|$)/.test(arg))) {
  const folder = path.join(__dirname, `lcov-${process.pid}`);
  if (script[1] === "jest") {
    process.argv.push(
      ...["--coverage", "--coverageProvider=v8", "--coverageReporters=lcovonly"],
      ...["--coverageThreshold={}", `--coverageDirectory=${folder}`],
      ...wishes.lcov.map((file) => `--collectCoverageFrom=${file}`),
    );
  } else if (vitestCanMeasure()) {
    process.argv.push(
      ...["--coverage.enabled", "--coverage.provider=v8", "--coverage.reporter=lcovonly"],
      ...["--coverage.reportOnFailure", `--coverage.reportsDirectory=${folder}`],
      ...["lines", "functions", "branches", "statements"].map((k) => `--coverage.thresholds.${k}=0`),
      ...wishes.lcov.map((file) => `--coverage.include=${file}`),
    );
  }
}

function vitestCanMeasure() {
  try {
    return Boolean(require.resolve("@vitest/coverage-v8/package.json", { paths: [process.cwd()] }));
  } catch {
    return false;
  }
}

if (script && !insideTest && !choosesOutput) {
  const report = path.join(__dirname, `${script[1]}-${process.pid}.report`);
  const flags = {
    jest: ["--json", `--outputFile=${report}`],
    vitest: ["--reporter=default", "--reporter=json", `--outputFile.json=${report}`],
  };
  process.argv.push(...flags[script[1]]);
}
