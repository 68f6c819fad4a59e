// Preloaded into each file's process. Its reports come late, and never where a test hangs or
// exits. So this says at once what has started.
const { isMainThread } = require("worker_threads");
const { files, say } = require("./events.cjs");

const file = process.argv[1];
if (isMainThread && process.env.NODE_TEST_CONTEXT && files.includes(file)) {
  const { afterEach, beforeEach } = require("node:test");
  const namesOf = ({ name, fullName = name }) => {
    const groups = fullName.slice(0, -name.length).split(" > ").slice(0, -1);
    return [...groups, name];
  };
  say(file, [], "started");
  process.once("beforeExit", () => say(file, [], "left")); // not called on `process.exit`
  beforeEach((test) => say(file, namesOf(test), "started"));
  afterEach((test) => say(file, namesOf(test), "left"));
}
