// Tells holdsup of opencode's prompts and turns, and sends its feedback on.
import { execFile } from "node:child_process";
import net from "node:net";

// `holdsup install` puts its hook command here. Under `holdsup wrap` there is a socket instead.
const COMMAND = null;
const CHANNEL = COMMAND ? "" : process.env.HOLDSUP_CHANNEL;
// Emptied, so that an opencode which this one starts does not speak for it.
if (!COMMAND) process.env.HOLDSUP_CHANNEL = "";
const OUTPUT_KEPT = 32000;

// Resolves to the answer, and to nothing whatever goes wrong.
function call(request) {
  return new Promise((resolve) => {
    if (COMMAND) {
      const child = execFile(COMMAND[0], COMMAND.slice(1), (_, output) => resolve(output));
      child.stdin.on("error", () => {});
      return child.stdin.end(JSON.stringify(request));
    }
    let answer = "";
    const socket = net.connect(CHANNEL, () => socket.write(JSON.stringify(request) + "\n"));
    socket.setEncoding("utf8");
    socket.setTimeout(20000, () => socket.destroy());
    socket.on("data", (text) => (answer += text));
    socket.on("error", () => {});
    socket.on("close", () => resolve(answer));
  })
    .then(JSON.parse)
    .catch(() => undefined);
}

export const Holdsup = async ({ client, directory }) => {
  if (!CHANNEL && !COMMAND) return {};
  if (CHANNEL) call({ hook_event_name: "SessionStart", cwd: directory });
  const subagents = new Set();
  const rows = new Map(); // the finished replies and parts of this turn, by id
  let prompt; // the user's latest message, whose agent and model the feedback keeps
  let working = false;
  let feedback;
  let stopping;

  async function hook(hook_event_name, session_id, more) {
    const answer = await call({ hook_event_name, session_id, cwd: directory, ...more });
    const toast = { message: answer?.systemMessage, variant: "info" };
    if (toast.message) client.tui.showToast({ body: toast }).catch(() => {});
    return answer;
  }

  async function stop(sessionID) {
    const finished = [...rows.values()];
    rows.clear();
    working = false;
    feedback = (await hook("Stop", sessionID, { rows: finished }))?.reason;
    if (!feedback) return;
    const parts = [{ type: "text", text: feedback }];
    const body = { agent: prompt?.agent, model: prompt?.model, parts };
    await client.session.promptAsync({ path: { id: sessionID }, body });
  }

  function keep(part) {
    const own = !subagents.has(part.sessionID);
    if (part.type === "text" && part.time?.end && own) rows.set(part.id, part);
    if (part.type === "tool" && part.state.status === "completed") {
      const { status, title, input, output, metadata } = part.state;
      const { exit, diff, exists, sessionId, background } = metadata ?? {};
      const brief = { exit, diff, exists, sessionId, background };
      const state = { status, title, input, metadata: brief };
      if (part.tool === "bash") state.output = output?.slice(-OUTPUT_KEPT);
      rows.set(part.id, { type: "tool", tool: part.tool, sessionID: part.sessionID, state });
    }
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (subagents.has(sessionID)) return;
      working = true;
      if (feedback && parts[0]?.text === feedback) return;
      prompt = message;
      await hook("UserPromptSubmit", sessionID, { prompt: parts.find((part) => part.text)?.text });
    },
    event: async ({ event: { type, properties } }) => {
      const { info, part, sessionID } = properties ?? {};
      if (type === "session.created" && info.parentID) subagents.add(info.id);
      if (type === "message.updated" && info.time?.completed && working) rows.set(info.id, info);
      if (type === "message.part.updated" && working) keep(part);
      if (type === "session.idle" && working && !subagents.has(sessionID)) {
        stopping = stop(sessionID).catch(() => {});
      }
    },
    dispose: () => stopping,
  };
};
