import type { Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import type { Engine } from "./engine.ts";
import { type ClientState, SharedSession } from "./session.ts";
import { FrameReader, fatalError, message, readOpening, typeOf } from "./wire.ts";

/** Queries run on the event loop, so timers and I/O get a turn this often. */
const TIME_SLICE_MS = 10;

/** A transaction silent for this long while others wait is a deadlock or a suspended process. */
export const STALLED_TRANSACTION_MS = 30_000;

const TERMINATE = message("X");
/** Query, Parse, Bind, Describe, Execute, Close, Flush, Sync and Terminate. */
const REQUEST_TYPES = "QPBDECHSX";
/** The remains of a refused COPY. */
const IGNORED_TYPES = "dcf";

interface Client extends ClientState {
  socket: Socket;
  requests: Buffer[];
  listens: boolean;
}

/** Serves many Postgres connections from one session, giving it to each in turn for a whole transaction. */
export class Bridge {
  readonly #session: SharedSession;
  readonly #clients = new Set<Client>();
  /** Clients with requests, in the order of their turns. */
  readonly #waiting = new Set<Client>();
  #holder: Client | undefined;
  #serving: Promise<void> | undefined;
  #stallTimer: NodeJS.Timeout | undefined;

  constructor(engine: Engine) {
    this.#session = new SharedSession(engine);
  }

  accept(socket: Socket): void {
    const client: Client = { socket, requests: [], listens: false, settings: new Map(), statements: new Map() };
    const reader = new FrameReader();
    let started = false;
    this.#clients.add(client);
    socket.on("close", () => this.#enqueue(client, [TERMINATE]));
    socket.on("data", (chunk: Buffer) => {
      reader.push(chunk);
      try {
        started ||= this.#open(client, reader);
        if (started) this.#enqueue(client, readRequests(reader));
      } catch (error) {
        this.#dismiss(client, fatalError("08P01", String(error)));
      }
    });
  }

  /** Disconnects everyone and rolls back what is open. The engine is not touched after this. */
  async close(): Promise<void> {
    for (const client of this.#clients) this.#dismiss(client);
    await this.#serving;
  }

  /** Needs no turn, so connecting never waits for someone's transaction. Returns whether the opening is over. */
  #open(client: Client, reader: FrameReader): boolean {
    for (let packet = reader.next("opening"); packet; packet = reader.next("opening")) {
      const opening = readOpening(packet);
      if (opening.kind === "encryption") client.socket.write("N");
      if (opening.kind === "other") client.socket.end();
      if (opening.kind === "startup") {
        client.settings = opening.settings;
        send(client, this.#session.greet(client));
        return true;
      }
    }
    return false;
  }

  #dismiss(client: Client, lastWords?: Buffer): void {
    if (lastWords) send(client, [lastWords]);
    client.socket.destroy();
    client.requests = [];
    this.#enqueue(client, [TERMINATE]);
  }

  #enqueue(client: Client, requests: Buffer[]): void {
    if (!this.#clients.has(client) || requests.length === 0) return;
    client.requests = client.requests.concat(requests);
    if (client !== this.#holder) this.#waiting.add(client);
    // A failure of the engine itself is left unhandled: a restart recovers from the log, and serving on can't.
    this.#serving ??= Promise.resolve().then(() => this.#serve());
  }

  async #serve(): Promise<void> {
    let sliceStart = performance.now();
    for (let client = this.#next(); client; client = this.#next()) {
      clearTimeout(this.#stallTimer);
      this.#stallTimer = undefined;
      await this.#runBatch(client);
      if (performance.now() - sliceStart > TIME_SLICE_MS) {
        await setImmediate();
        sliceStart = performance.now();
      }
    }
    this.#serving = undefined;
    this.#watchForStall();
  }

  #next(): Client | undefined {
    if (!this.#holder) return this.#waiting.values().next().value;
    return this.#holder.requests.length > 0 ? this.#holder : undefined;
  }

  /** Runs the client's requests up to the next Sync or Query, or as many as have arrived. */
  async #runBatch(client: Client): Promise<void> {
    if (client !== this.#holder) {
      this.#waiting.delete(client);
      this.#holder = client;
      const refusal = await this.#session.enter(client);
      if (refusal) this.#dismiss(client, refusal);
    }
    const replies: Buffer[][] = [];
    for (let request = client.requests.shift(); request; request = client.requests.shift()) {
      const type = typeOf(request);
      if (type === "X") {
        this.#clients.delete(client);
        client.requests = [];
        client.socket.end();
        await this.#session.leave(client);
        break;
      }
      const outcome = await this.#session.handle(client, request);
      replies.push(outcome.replies);
      client.listens ||= outcome.listened;
      if (outcome.notifications.length > 0) {
        for (const other of this.#clients) if (other.listens) send(other, outcome.notifications);
      }
      if (type === "S" || type === "Q") break;
    }
    send(client, replies.flat());
    if (this.#session.idle) {
      this.#holder = undefined;
      if (client.requests.length > 0) this.#waiting.add(client);
    }
  }

  #watchForStall(): void {
    const holder = this.#holder;
    if (!holder || this.#waiting.size === 0) return;
    const text =
      "The transaction was ended because it kept other queries waiting. The embedded store runs one transaction " +
      "at a time, so a transaction must not wait for a query on another connection.";
    this.#stallTimer ??= setTimeout(() => this.#dismiss(holder, fatalError("25P03", text)), STALLED_TRANSACTION_MS);
  }
}

function readRequests(reader: FrameReader): Buffer[] {
  const requests: Buffer[] = [];
  for (let request = reader.next(); request; request = reader.next()) {
    const type = typeOf(request);
    if (REQUEST_TYPES.includes(type)) requests.push(request);
    // Postgres would end the session for an unknown type, and the session is everyone's.
    else if (!IGNORED_TYPES.includes(type)) throw new Error(`Unsupported message type ${request[0]}`);
  }
  return requests;
}

function send({ socket }: Client, frames: Buffer[]): void {
  if (frames.length > 0 && socket.writable) socket.write(Buffer.concat(frames));
}
