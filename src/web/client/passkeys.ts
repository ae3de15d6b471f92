import { auth, Refused } from "./requests.ts";
import { t } from "./texts.ts";

/** Browsers offer passkeys only over HTTPS or on `localhost`, and never for a bare address. */
export const hasPasskeys = "PublicKeyCredential" in window && !/^[\d.]+$|:/.test(location.hostname);

const library = () => import("@simplewebauthn/browser");

function failed(): never {
  throw new Refused(0, t.errors.passkey);
}

export async function addPasskey(): Promise<void> {
  const { startRegistration } = await library();
  const response = await startRegistration({ optionsJSON: await auth.get("/passkey/generate-register-options") }).catch(
    failed,
  );
  await auth.post("/passkey/verify-registration", { response });
}

export async function signInWithPasskey(): Promise<void> {
  const { startAuthentication } = await library();
  const optionsJSON = await auth.get<Parameters<typeof startAuthentication>[0]["optionsJSON"]>(
    "/passkey/generate-authenticate-options",
  );
  await auth.post("/passkey/verify-authentication", {
    response: await startAuthentication({ optionsJSON }).catch(failed),
  });
}
