import pg from "pg";
import type { Engine } from "./engine.ts";
import { errorText, fatalError, isIdle, message, statementOf, stringsOf, typeOf } from "./wire.ts";

/** What a real server would keep in one connection's own session. */
export interface ClientState {
  /** Settings that differ from the server's defaults, by lower-case name. */
  settings: Map<string, string>;
  /** The client's names of prepared statements, to their names in the shared session. */
  statements: Map<string, string>;
}

interface Outcome {
  replies: Buffer[];
  /** For every client that listens. */
  notifications: Buffer[];
  listened: boolean;
}

/** The settings whose changes Postgres announces, so that a client's `SET` can follow it from turn to turn. */
const FOLLOWED_SETTINGS = new Set([
  "application_name",
  "datestyle",
  "default_transaction_read_only",
  "intervalstyle",
  "search_path",
  "timezone",
]);

const SYNC = message("S");
const ROLLBACK = message("Q", "ROLLBACK\0");
/** PGlite can't wait for input in mid-statement and would shut down. Postgres ignores this message outside a COPY. */
const REFUSE_COPY = message("f", "the embedded store does not support it\0");

/** Makes the engine's one session look like a session of its own to whichever client has the turn. */
export class SharedSession {
  /** False from a client's first message until its transaction ends. Nobody else may have a turn until then. */
  idle = true;
  readonly #engine: Engine;
  #settings = new Map<string, string>();
  #channels = new Set<string>();
  #channelsChanged = false;
  #failed = false;
  #statementCount = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  greet(client: ClientState): Buffer[] {
    return this.#engine.greeting.map((frame) => {
      const [name = ""] = typeOf(frame) === "S" ? stringsOf(frame) : [];
      const value = client.settings.get(name.toLowerCase());
      return value === undefined ? frame : message("S", `${name}\0${value}\0`);
    });
  }

  /** Puts the client's settings in force. Returns an error message for it if Postgres refuses one. */
  async enter(client: ClientState): Promise<Buffer | null> {
    const changes: string[] = [];
    for (const name of new Set([...this.#settings.keys(), ...client.settings.keys()])) {
      const value = client.settings.get(name);
      if (value === this.#settings.get(name)) continue;
      const literal = value === undefined ? "NULL" : pg.escapeLiteral(value);
      changes.push(`pg_catalog.set_config(${pg.escapeLiteral(name)}, ${literal}, false)`);
    }
    if (changes.length === 0) return null;
    const error = (await this.#query(`SELECT ${changes.join(", ")}`)).find((reply) => typeOf(reply) === "E");
    if (error) return fatalError("22023", errorText(error));
    this.#settings = new Map(client.settings);
    return null;
  }

  async handle(client: ClientState, request: Buffer): Promise<Outcome> {
    const outcome: Outcome = { replies: [], notifications: [], listened: false };
    const type = typeOf(request);
    // After an error in an extended-protocol batch, a server skips everything up to Sync.
    if (this.#failed && type !== "S") return outcome;
    this.idle = false;

    const renamed = await this.#withOwnStatement(client, request);
    const executes = type === "Q" || type === "E";
    let ready: Buffer | undefined;
    let failed = false;
    for (const reply of await this.#engine.run(executes ? Buffer.concat([renamed, REFUSE_COPY]) : renamed)) {
      const replyType = typeOf(reply);
      if (replyType === "Z") ready = reply;
      else if (replyType === "A") outcome.notifications.push(reply);
      else outcome.replies.push(reply);

      if (replyType === "E") failed = true;
      if (replyType === "S") this.#followSetting(client, reply);
      if (replyType === "C") {
        const [tag] = stringsOf(reply);
        if (tag === "LISTEN") outcome.listened = true;
        if (tag === "LISTEN" || tag === "UNLISTEN") this.#channelsChanged = true;
      }
    }

    // PGlite also says ReadyForQuery after an error in mid-batch, which would put the client one answer ahead.
    const endsBatch = type === "S" || type === "Q";
    this.#failed = failed && !endsBatch;
    if (endsBatch) {
      if (!ready) throw new Error("The embedded store stopped answering");
      outcome.replies.push(ready);
      this.idle = isIdle(ready);
    }
    if (this.idle && this.#channelsChanged) await this.#keepChannels();
    return outcome;
  }

  /** Undoes what a departed client left open, and drops its prepared statements. */
  async leave(client: ClientState): Promise<void> {
    if (!this.idle) {
      // Sync commits a batch that has not failed, so it is sent only to end the skipping after an error.
      if (this.#failed) await this.handle(client, SYNC);
      await this.handle(client, ROLLBACK);
    }
    const closes = [...client.statements.values()].map((name) => message("C", `S${name}\0`));
    if (closes.length > 0) await this.#engine.run(Buffer.concat([...closes, SYNC]));
  }

  /** The unnamed statement gets a name too: a client may bind it in a later turn than the one that parsed it. */
  async #withOwnStatement(client: ClientState, request: Buffer): Promise<Buffer> {
    const statement = statementOf(request);
    if (!statement) return request;
    const type = typeOf(request);
    const known = client.statements.get(statement.name);
    const name = known ?? `s${++this.#statementCount}`;
    if (type === "P") client.statements.set(statement.name, name);
    if (type === "C") client.statements.delete(statement.name);
    if (type === "P" && known && statement.name === "") await this.#engine.run(message("C", `S${name}\0`));
    return statement.renamed(name);
  }

  #followSetting(client: ClientState, status: Buffer): void {
    const [announced = "", value = ""] = stringsOf(status);
    const name = announced.toLowerCase();
    if (!FOLLOWED_SETTINGS.has(name)) return;
    client.settings.set(name, value);
    this.#settings.set(name, value);
  }

  /** The session listens on everyone's behalf, so one client's UNLISTEN must not silence the others. */
  async #keepChannels(): Promise<void> {
    this.#channelsChanged = false;
    for (const reply of await this.#query("SELECT pg_catalog.pg_listening_channels()")) {
      // A row's only value follows the header, the column count and the value's length.
      if (typeOf(reply) === "D") this.#channels.add(reply.toString("utf8", 11));
    }
    await this.#query([...this.#channels].map((channel) => `LISTEN ${pg.escapeIdentifier(channel)};`).join(""));
  }

  #query(sql: string): Promise<Buffer[]> {
    return this.#engine.run(message("Q", `${sql}\0`));
  }
}
