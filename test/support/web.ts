import { createSignInLink } from "../../src/app/access/sign-in-links.ts";

export const WEB = { env: { HTTP_PORT: "0" } };

/** The port that the service last said that it serves. */
export const portOf = (rig) => JSON.parse(rig.log.match(/\{.*serving HTTP.*/g).at(-1)).port;

export const originOf = (rig) => `http://localhost:${portOf(rig)}`;

export const linkFor = (rig, person = rig.admin) => createSignInLink(rig.app, person);

const PASSWORD = "длинный пароль";

/** Keeps a session's cookie and names its page's origin, as a browser does. */
export function visitorOf(rig, more) {
  let cookie;
  async function send(method, path, body, origin = originOf(rig)) {
    const headers = {
      "content-type": "application/json",
      ...(origin && { origin }),
      ...(cookie && { cookie }),
      ...more,
    };
    const response = await fetch(originOf(rig) + path, { method, headers, body: JSON.stringify(body) });
    cookie = response.headers.getSetCookie()[0]?.split(";")[0] ?? cookie;
    return { status: response.status, headers: response.headers, body: await response.json().catch(() => undefined) };
  }
  const post = (path, body, origin) => send("POST", path, body, origin);
  return {
    send,
    post,
    follow: (link) => post("/api/auth/sign-in/link", { code: new URL(link).hash.slice(1) }),
    setPassword: async (email, password = PASSWORD) => (await post("/api/auth/password", { email, password })).status,
    enter: async (email, password = PASSWORD) => (await post("/api/auth/sign-in/email", { email, password })).status,
    name: async () => (await send("GET", "/api/v1/me")).body.name,
  };
}

export async function signedInVisitor(rig, person) {
  const browser = visitorOf(rig);
  await browser.follow(await linkFor(rig, person));
  return browser;
}
