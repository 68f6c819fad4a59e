// Vitest's only reporter for an exam. It is started before the search for tests, so it steers that.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const EVENTS = process.env.HOLDSUP_EVENTS;
const { files, say, failure } = createRequire(EVENTS)(EVENTS);

// A worker's reports come late, and never where a test hangs. This says at once what has started.
const SETUP = `
import { createRequire } from "node:module";
import { afterEach, beforeEach } from "vitest";
const { say } = createRequire(${JSON.stringify(EVENTS)})(${JSON.stringify(EVENTS)});
const namesOf = ${namesOf};
beforeEach(({ task }) => task && say(task.file.filepath, namesOf(task), "started"));
afterEach(({ task }) => task && say(task.file.filepath, namesOf(task), "left"));
`;

function namesOf(task) {
  const names = [];
  for (let each = task; each && !each.filepath; each = each.suite) names.unshift(each.name);
  return names;
}

async function projectFor(file, projects) {
  const depth = ({ config }) => (file.startsWith(`${config.root}/`) ? config.root.length : 0);
  const rank = (project) => depth(project) - (project.config.browser?.enabled ? 0.5 : 0);
  const nearest = [...projects].sort((a, b) => rank(b) - rank(a));
  for (const project of nearest) {
    if (await (project.matchesTestGlob || project.isTargetFile)?.call(project, file)) return project;
  }
  return nearest[0];
}

function steer({ config }, own) {
  const literal = (file) => path.relative(config.root, file).replace(/[()[\]{}*?!+@|]/g, "\\$&");
  Object.assign(config, { include: own.map(literal), exclude: [], includeSource: [], bail: 0 });
  Object.assign(config, { dir: undefined, testNamePattern: undefined, includeTaskLocation: true });
  if (config.typecheck) config.typecheck.enabled = false;
  if (own.length && !config.browser?.enabled) {
    const setup = path.join(config.root, ".holdsup-setup.mjs");
    fs.writeFileSync(setup, SETUP);
    config.setupFiles = [...config.setupFiles, setup];
  }
}

function textOf(errors) {
  const whole = ({ name, message, stack = "" }) =>
    stack.includes(message) ? stack : `${name}: ${message}\n${stack}`;
  return (errors || []).map((error) => [whole(error), error.diff].join("\n")).join("\n");
}

function report(file, task) {
  const { state, errors } = task.result || {};
  if (task.tasks) {
    // The tests behind a hook that failed are called skipped, though nobody skipped them.
    const isStopped = errors?.some(({ message }) => !/^No test (suite )?found in/.test(message));
    const hasRun = (each) => each.tasks || ["pass", "fail"].includes(each.result?.state);
    task.tasks.filter((each) => !isStopped || hasRun(each)).forEach((each) => report(file, each));
    if (isStopped) say(file, namesOf(task), "unloaded", failure(textOf(errors)));
    return;
  }
  const isSkipped = [task.mode, state].some((each) => each === "skip" || each === "todo");
  const ending = { pass: "passed", fail: "failed" }[state] || (isSkipped ? "skipped" : "planned");
  say(file, namesOf(task), ending, { line: task.location?.line, ...failure(textOf(errors)) });
}

export default class {
  async onInit(vitest) {
    this.vitest = vitest;
    this.reported = new Set();
    const homes = await Promise.all(files.map((file) => projectFor(file, vitest.projects)));
    for (const project of vitest.projects) {
      const own = files.filter((_, at) => homes[at] === project);
      steer(project, own);
    }
    Object.assign(vitest.config, { bail: 0, testNamePattern: undefined, changed: false });
    // A snapshot that the exam lacks fails, and is not just written.
    vitest.config.snapshotOptions.updateSnapshot = "none";
  }

  onTestModuleQueued({ moduleId }) {
    say(moduleId, [], "started");
  }

  onTestModuleEnd({ moduleId }) {
    this.reportFiles((file) => file.filepath === moduleId);
  }

  onTestRunEnd() {
    this.reportFiles(() => true);
  }

  onFinished() {
    this.reportFiles(() => true);
  }

  reportFiles(isWanted) {
    for (const file of this.vitest.state.getFiles().filter(isWanted)) {
      if (this.reported.has(file.filepath)) continue;
      this.reported.add(file.filepath);
      report(file.filepath, file);
      if (["pass", "fail", "skip"].includes(file.result?.state)) say(file.filepath, [], "left");
    }
  }
}
