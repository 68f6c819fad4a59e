// Runs inside the project's Node, on any version: writes down how an exam's tests fare.
const fs = require("fs");
const path = require("path");

const options = JSON.parse(fs.readFileSync(path.join(__dirname, "exam.json"), "utf8"));
const { appendFileSync } = fs;
const { now } = Date;
const start = process.cwd();
const files = options.files.map((file) => path.resolve(start, file));
const exam = options.exam.map((file) => path.resolve(start, file));

function say(file, names, state, more) {
  const event = { path: path.relative(start, file), names, state, time: now() / 1000, ...more };
  appendFileSync(path.join(__dirname, "events.jsonl"), `${JSON.stringify(event)}\n`);
}

// An error's text, unless it was thrown inside the project's code.
function ownError(text) {
  const plain = String(text).replace(/\x1b\[[\d;]*m/g, "");
  const places = plain.match(/^\s+at .*:\d+:\d+\)?$|^(?:file:\/\/)?\/.*:\d+$/gm) || [];
  const first = places.find((place) => !/node_modules|node:|\(internal\//.test(place));
  const isOwn = (file) => first.includes(path.basename(file)) || first.includes(encodeURI(file));
  // An error about a module says by itself who asked for it.
  const namesItsFile = /Cannot find (module|package)|Failed to (load url|resolve import)|\bTS\d{4}/;
  return !first || namesItsFile.test(plain) || exam.some(isOwn) ? plain : "";
}

function failure(output) {
  return { output, error: ownError(output) };
}

module.exports = { files, say, failure };
