// Jest loads this twice: as a filter before it looks for tests, and then as its only reporter.
const { files, say, failure } = require("./events.cjs");

// No flag runs a file that the settings leave out, so the search itself is replaced.
function replaceSearch(SearchSource) {
  const searches = [];
  SearchSource.prototype.getTestPaths = async function () {
    searches.push(this);
    await new Promise((resolve) => setTimeout(resolve, 10)); // until each project has asked
    const own = files.filter((file) => searchFor(file, searches) === this);
    return { tests: own.map((path) => ({ context: this._context, path })), total: own.length };
  };
}

function searchFor(file, searches) {
  const depth = ({ _context: { config } }) =>
    file.startsWith(`${config.rootDir}/`) ? config.rootDir.length : 0;
  const nearest = [...searches].sort((a, b) => depth(b) - depth(a));
  return nearest.find((search) => search.isTestFilePath(file)) || nearest[0];
}

for (const [name, loaded] of Object.entries(require.cache)) {
  if (/@jest.core/.test(name) && loaded.exports.SearchSource) {
    replaceSearch(loaded.exports.SearchSource);
  }
}

const STATES = { passed: "passed", failed: "failed" };

function report(file, result) {
  const output = (result.failureMessages || []).join("\n");
  const line = result.location ? result.location.line : 0;
  const names = [...result.ancestorTitles, result.title];
  say(file, names, STATES[result.status] || "skipped", { line, ...failure(output) });
}

module.exports = class {
  onTestFileStart(test) {
    say(test.path, [], "started");
  }

  onTestStart(test) {
    say(test.path, [], "started");
  }

  onTestCaseStart(test, { ancestorTitles, title, mode }) {
    if (mode !== "skip" && mode !== "todo") say(test.path, [...ancestorTitles, title], "started");
  }

  onTestCaseResult(test, { ancestorTitles, title }) {
    say(test.path, [...ancestorTitles, title], "left");
  }

  onTestResult(test, { testResults, testExecError, failureMessage }) {
    testResults.forEach((result) => report(test.path, result));
    const isEmpty = /must contain at least one test/.test(failureMessage);
    const state = testExecError && !isEmpty ? "unloaded" : "left";
    say(test.path, [], state, failure(failureMessage || ""));
  }

  onRunStart() {}

  onRunComplete() {}

  getLastError() {}
};
