import { createSignInLink } from "../../src/app/access/sign-in-links.ts";

export const WEB = { env: { HTTP_PORT: "0" } };

export const originOf = (rig) => `http://localhost:${JSON.parse(rig.log.match(/\{.*serving HTTP.*/g).at(-1)).port}`;

export const linkFor = (rig, person = rig.admin) => createSignInLink(rig.app, person);
