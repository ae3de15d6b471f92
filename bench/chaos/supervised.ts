import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";

const RESTART_MS = 500;
const LINES_KEPT = 30;

/** A Node process that is started again whenever it dies. It is up once it logs "started". */
export class Supervised {
  /** Started, and neither frozen nor killed. */
  running = false;
  /** Exits that the harness did not cause, each with the process's last words. */
  exits = [];
  #child;
  #timer;
  #closed = false;

  constructor(name, args, env, onLine) {
    Object.assign(this, { name, args, env, onLine });
    this.#start();
  }

  async kill() {
    const child = this.#child;
    this.running = false;
    child.doomed = true;
    if (child.kill("SIGKILL")) await once(child, "exit");
  }

  /** Returns the way to resume it. */
  freeze() {
    const child = this.#child;
    this.running = false;
    child.kill("SIGSTOP");
    return () => {
      if (child.kill("SIGCONT")) this.running = true;
    };
  }

  async close() {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.kill();
  }

  #start() {
    // Only the given settings, away from any developer's `.env`.
    const options = {
      cwd: tmpdir(),
      env: { PATH: process.env.PATH, ...this.env },
      stdio: ["ignore", "ignore", "pipe"],
    };
    const child = spawn(process.execPath, this.args, options);
    this.#child = child;
    let started = false;
    let lines = [];
    createInterface(child.stderr).on("line", (line) => {
      lines = [...lines.slice(1 - LINES_KEPT), line];
      this.onLine(this.name, line);
      if (started || child.doomed || !line.includes('"started"')) return;
      started = true;
      this.running = true;
    });
    child.once("close", (code, signal) => {
      this.running = false;
      if (this.#closed) return;
      const words = lines.filter((line) => !line.startsWith('{"')).join("\n");
      if (!child.doomed) this.exits.push({ name: this.name, started, status: code ?? signal, words });
      this.#timer = setTimeout(() => this.#start(), RESTART_MS);
    });
  }
}
