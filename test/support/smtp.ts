import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { afterAll, afterEach } from "vitest";

export const SMTP_PASSWORD = "p@ss/word#4711";

const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode });

/**
 * A mail server on loopback. While `fault` is "down" it refuses connections, and with "lost_answer" it keeps a mail and
 * reports a failure. It has no mailbox called `nobody`.
 */
export async function useSmtp() {
  const smtp = { mails: [], fault: undefined };
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onConnect: (_, done) => done(smtp.fault === "down" ? refusal(421, "Try later") : undefined),
    onAuth: ({ username, password }, _, done) =>
      password === SMTP_PASSWORD ? done(null, { user: username }) : done(refusal(535, `Wrong password ${password}`)),
    onRcptTo: ({ address }, _, done) => done(address.startsWith("nobody@") ? refusal(550, "No such user") : undefined),
    async onData(stream, { envelope }, done) {
      smtp.mails.push({ ...(await simpleParser(stream)), recipients: envelope.rcptTo.map(({ address }) => address) });
      done(smtp.fault === "lost_answer" ? refusal(451, "Try later") : undefined);
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => new Promise((closed) => server.close(closed)));
  afterEach(() => Object.assign(smtp, { mails: [], fault: undefined }));

  const urlWith = (password) =>
    `smtp://otklik:${encodeURIComponent(password)}@127.0.0.1:${server.server.address().port}`;
  const to = (address) => smtp.mails.filter(({ recipients }) => recipients.includes(address));
  return Object.assign(smtp, {
    urlWith,
    to,
    settings: { SMTP_URL: urlWith(SMTP_PASSWORD), SMTP_FROM: "otklik@example.test" },
    codeFor: (address) => to(address).at(-1).text.match(/\d{6}/)[0],
  });
}
