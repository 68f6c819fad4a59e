// node:test's only reporter for an exam.
const path = require("path");
const { fileURLToPath } = require("url");
const { inspect } = require("util");
const { files, say, failure } = require("./events.cjs");

function pathOf(name = "") {
  return name.startsWith("file:") ? fileURLToPath(name) : path.resolve(name);
}

module.exports = async function* (events) {
  const open = [];
  const printed = new Map();
  let cancelled = [];
  for await (const { type, data } of events) {
    const file = pathOf(data.file);
    if (type === "test:start") {
      open.length = data.nesting;
      open.push(data.name);
    } else if (type === "test:stderr" || type === "test:stdout") {
      printed.set(file, ((printed.get(file) || "") + data.message).slice(-20000));
    } else if (type === "test:pass" || type === "test:fail") {
      const { error, type: kind } = data.details;
      if (!data.nesting && files.includes(pathOf(data.name))) {
        // A file is reported only where it has no test, or ended badly.
        const own = pathOf(data.name);
        if (error) say(own, [], "unloaded", failure(printed.get(own) || ""));
        continue;
      }
      const names = [...open.slice(0, data.nesting), data.name];
      const cause = error && (error.cause ?? error);
      const more = { line: data.line, ...failure(error ? inspect(cause) : "") };
      if (data.skip || data.todo) say(file, names, "skipped", more);
      else if (!error) say(file, names, kind === "suite" ? "left" : "passed", more);
      else if (error.failureType === "subtestsFailed") say(file, names, "left", more);
      else if (error.failureType === "cancelledByParent" && data.nesting) cancelled.push(names);
      else say(file, names, error.failureType === "hookFailed" ? "unloaded" : "failed", more);
      // Only its group says why a test was cancelled.
      if (!data.nesting) {
        cancelled.forEach((each) => say(file, each, "unloaded", more));
        cancelled = [];
      }
    }
  }
};
