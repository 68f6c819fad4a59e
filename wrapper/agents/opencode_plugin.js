// Tells `holdsup wrap` of opencode's prompts and turns, and sends its feedback on.
import net from "node:net";

const CHANNEL = process.env.HOLDSUP_CHANNEL;
// Emptied, so that an opencode which this one starts does not speak for it.
process.env.HOLDSUP_CHANNEL = "";

// Resolves to the answer, and to nothing whatever goes wrong.
function call(request) {
  return new Promise((resolve) => {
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
  if (!CHANNEL) return {};
  const subagents = new Set();
  const rows = new Map(); // the finished replies and parts of this turn, by id
  let prompt; // the user's latest message, whose agent and model the feedback keeps
  let working = false;
  let feedback;
  let stopping;

  async function stop(sessionID) {
    const request = { hook_event_name: "Stop", cwd: directory, rows: [...rows.values()] };
    rows.clear();
    working = false;
    feedback = (await call(request))?.reason;
    if (!feedback) return;
    const parts = [{ type: "text", text: feedback }];
    const body = { agent: prompt?.agent, model: prompt?.model, parts };
    await client.session.promptAsync({ path: { id: sessionID }, body });
  }

  function keep(part) {
    const own = !subagents.has(part.sessionID);
    if (part.type === "text" && part.time?.end && own) rows.set(part.id, part);
    if (part.type === "tool" && part.state.status === "completed") {
      const { status, title, input, metadata } = part.state;
      const brief = { command: input.command, filePath: input.filePath };
      const state = { status, title, input: brief, metadata: { exit: metadata?.exit } };
      rows.set(part.id, { type: "tool", tool: part.tool, state });
    }
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (subagents.has(sessionID)) return;
      working = true;
      if (feedback && parts[0]?.text === feedback) return;
      prompt = message;
      await call({ hook_event_name: "UserPromptSubmit", cwd: directory });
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
