// Node also looks for packages in the home folder and beside itself, and Debian's in
// /usr/share/nodejs. The project may not, but npm itself may need them.
const Module = require("module");
const path = require("path");

const project = process.env.HOLDSUP_CLEAN_PROJECT + path.sep;
const given = (process.env.NODE_PATH || "").split(path.delimiter);
const global = new Set(Module.globalPaths.filter((folder) => !given.includes(folder)));
const lookUp = Module._resolveLookupPaths;

Module._resolveLookupPaths = function (request, parent, ...rest) {
  const folders = lookUp.call(this, request, parent, ...rest);
  const isOfTheProject = parent && String(parent.filename).startsWith(project);
  return isOfTheProject && folders ? folders.filter((folder) => !global.has(folder)) : folders;
};
