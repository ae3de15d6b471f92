import type { server as ru } from "../ru/server.ts";

export const server: typeof ru = {
  diskLow: (megabytes) =>
    `The disk of the Otklik server has ${megabytes} MB left. Free some space: replies stop when it runs out.`,
  diskFull: "The disk of the Otklik server is full. Free some space, or replies will stop. What was saved is kept.",
  clockSetBack: (minutes) =>
    `The clock of the Otklik server was set back by ${minutes} min. I moved my schedule with it, and go on working. Check that the server's time is right.`,
  backupFailed: (why) => `The daily backup failed. I will try again in an hour. The cause: ${why}`,
};
