import { OPERATOR } from "../../app/access/actor.ts";
import { defaultOwner } from "../../app/access/default-owner.ts";
import { createSignInLink, LINK_MINUTES } from "../../app/access/sign-in-links.ts";
import { personWithEmail } from "../../app/access/web-sessions.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { environment, parseSettings } from "../../service/settings.ts";
import { print } from "../output.ts";

export async function login({ email }: { email?: string }): Promise<void> {
  const port = parseSettings(environment()).http?.port;
  const local = port ? `http://localhost:${port}` : undefined;
  const link = await withApp(async (app) => {
    const person = await (email === undefined ? defaultOwner(app, OPERATOR) : personWithEmail(app, OPERATOR, email));
    return createSignInLink(app, person, local);
  });
  if (!link) throw new UserError("The pages have no address yet. Set HTTP_PORT, and run `otklik start`.");
  print(link);
  console.error(`It works once, for ${LINK_MINUTES} minutes, while \`otklik start\` runs.`);
}
