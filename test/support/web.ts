import { createSignInLink } from "../../src/app/access/sign-in-links.ts";

export const WEB = { env: { HTTP_PORT: "0" } };

/** The port that the service last said that it serves. */
export const portOf = (rig) => JSON.parse(rig.log.match(/\{.*serving HTTP.*/g).at(-1)).port;

export const originOf = (rig) => `http://localhost:${portOf(rig)}`;

export const linkFor = (rig, person = rig.admin) => createSignInLink(rig.app, person);
