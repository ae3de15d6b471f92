import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../bin/otklik.js", import.meta.url));

/** Starts the real command with only the given settings, away from any developer's `.env`. */
export function spawnOtklik(args, { env = {}, input = "", cwd = tmpdir(), command = [process.execPath, BIN] } = {}) {
  const [program, ...first] = command;
  const child = spawn(program, [...first, ...args], { cwd, env: { PATH: process.env.PATH, ...env } });
  const run = { child, stdout: "", stderr: "", status: undefined };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      run[stream] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const ended = once(child, "close").then(([status]) => Object.assign(run, { status }));
  return Object.assign(run, { ended });
}

export function otklik(args, options) {
  return spawnOtklik(args, options).ended;
}

export function jsonLines(text) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
