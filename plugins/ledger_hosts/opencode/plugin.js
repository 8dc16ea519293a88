// Recall Ledger, for OpenCode's V1 plugin API. `ledger install opencode` writes this file.
// It only carries events to `ledger hook opencode`, and the answers back.
import { spawn, spawnSync } from "node:child_process"

const COMMAND = __COMMAND__
const OPTIONS = { timeout: 30_000, windowsHide: true, stdio: ["pipe", "pipe", "ignore"] }
const BEFORE = new Set(["write", "edit", "multiedit", "apply_patch", "task"])
const AFTER = new Set(["bash", "task", "question"])
// `opencode run` exits before its model would see a new prompt.
const HEADLESS = process.argv.slice(2).includes("run")

export const RecallLedger = async ({ client, directory }) => {
  const sessions = new Map()

  const sessionOf = (id) => {
    if (!sessions.has(id)) sessions.set(id, { id, pending: [], answer: "" })
    return sessions.get(id)
  }

  const rootOf = (session) =>
    (session.root ??= client.session.get({ path: { id: session.id } }).then(
      ({ data }) => (data?.parentID ? rootOf(sessionOf(data.parentID)) : session.id),
      () => session.id,
    ))

  const answerIn = (output) => {
    try {
      const answer = JSON.parse(output)
      if (answer.message && HEADLESS) console.error(answer.message)
      else if (answer.message) client.tui.showToast({ body: { message: answer.message, variant: "info" } }).catch(() => {})
      return answer
    } catch {
      return {} // It had nothing to say, or is not there. Neither may stop the agent.
    }
  }

  const ask = async (session, event, fields) => {
    const input = { event, directory, session: await rootOf(session), from: session.id, ...fields }
    return new Promise((resolve) => {
      const chunks = []
      const child = spawn(COMMAND[0], COMMAND.slice(1), OPTIONS)
      child.on("error", () => resolve({}))
      child.on("close", () => resolve(answerIn(Buffer.concat(chunks))))
      child.stdout.on("data", (chunk) => chunks.push(chunk))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify(input))
    }).catch(() => ({}))
  }

  // For events that OpenCode does not wait for.
  const askNow = (session, event, fields) => {
    const input = JSON.stringify({ event, directory, session: session.id, from: session.id, ...fields })
    return answerIn(spawnSync(COMMAND[0], COMMAND.slice(1), { ...OPTIONS, input }).stdout)
  }

  const digestOf = (session) => (session.digest ??= ask(session, "start").then((answer) => answer.context))

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const session = sessionOf(sessionID)
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length || (await rootOf(session)) !== sessionID) return
      Object.assign(session, { isMain: true, wasHeld: false, agent: message.agent, model: message.model })
      await digestOf(session)
      const text = typed.map((part) => part.text).join("\n")
      const { context } = await ask(session, "prompt", { text, mode: message.agent })
      const told = [...session.pending.splice(0), context].filter(Boolean).join("\n")
      if (told) parts.push({ ...typed.at(-1), id: `${typed.at(-1).id}l`, text: told, synthetic: true })
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const session = sessionOf(sessionID)
      const digest = session.isMain && (await digestOf(session))
      if (digest) system.push(digest)
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!BEFORE.has(tool)) return
      const session = sessionOf(sessionID)
      const { hold, brief, context } = await ask(session, "before", { tool, args })
      if (hold) throw new Error(hold)
      if (brief) args.prompt = brief
      if (context) session.pending.push(context)
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (typeof result?.output !== "string") return
      const session = sessionOf(sessionID)
      const isNews = AFTER.has(tool) && result.metadata?.exit !== 0
      const { context } = isNews ? await ask(session, "after", { tool, args, result }) : {}
      result.output = [result.output, ...session.pending.splice(0), context].filter(Boolean).join("\n\n")
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      sessionOf(sessionID).answer = text
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = await rootOf(sessionOf(sessionID))
    },
    event: async ({ event: { type, properties } }) => {
      const session = sessions.get(properties?.sessionID)
      if (!session?.isMain) return
      if (type === "session.error") session.answer = "" // Broken off, so not to be sent back.
      if (type === "session.compacted") {
        askNow(session, "compacted")
        Object.assign(session, { digest: undefined, answer: "" })
      }
      if (type !== "session.idle") return
      const { hold } = askNow(session, "idle", { text: session.answer, can_hold: !HEADLESS && !session.wasHeld })
      Object.assign(session, { answer: "", wasHeld: Boolean(hold) })
      if (!hold) return
      const body = { agent: session.agent, model: session.model, parts: [{ type: "text", text: hold, synthetic: true }] }
      await client.session.promptAsync({ path: { id: session.id }, body })
    },
    dispose: async () => {
      for (const session of sessions.values()) if (session.isMain) askNow(session, "end")
    },
  }
}
