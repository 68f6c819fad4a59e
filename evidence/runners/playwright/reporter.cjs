// Each test has the fields that it has in the JSON report, and its place besides.
const fs = require("node:fs");
const path = require("node:path");

const report = path.join(__dirname, `playwright-${process.pid}.report`);
const errorOf = (error) => ({ message: error.stack || error.message || error.value });

module.exports = class {
  errors = [];
  printsToStdio() {
    return false;
  }
  onBegin(config, suite) {
    delete process.env.PW_TEST_REPORTER; // a run that a test starts is that test's business
    this.commonTags = config.tags || [];
    this.suite = suite;
    fs.writeFileSync(report, "");
  }
  onError(error) {
    if (error.location) this.errors.push({ file: error.location.file, ...errorOf(error) });
  }
  onEnd() {
    const tests = (this.suite?.allTests() || []).map((test) => ({
      file: test.location.file,
      titlePath: test.titlePath(),
      tags: (test.tags || []).filter((tag) => !this.commonTags.includes(tag)),
      status: test.outcome(),
      expectedStatus: test.expectedStatus,
      results: test.results.map((result) => ({ errors: result.errors.map(errorOf) })),
    }));
    fs.writeFileSync(report, JSON.stringify({ tests, errors: this.errors }));
  }
};
