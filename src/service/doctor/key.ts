import type { ExaminedShop } from "../../app/shops/examine.ts";
import { MISSING_KEY_FIX, Vault, WRONG_KEY_FIX } from "../../app/vault.ts";
import { currentKey, keyFile, missingKeyText, openVault } from "../encryption-key.ts";
import { about, broken, causeOf, type Finding, ok, skipped, type Verdict, warning } from "./finding.ts";
import type { Usable } from "./settings.ts";

function verdictOn(tokens: string[], source: string, current: Vault, withEarlier: Vault): Verdict {
  const others = tokens.filter((sealed) => !current.opens(sealed));
  const shut = others.filter((sealed) => !withEarlier.opens(sealed));
  if (shut.length > 0)
    return broken(`${source} does not open ${shut.length} of ${tokens.length} tokens.`, WRONG_KEY_FIX);
  if (others.length === 0) return ok(`${source} opens every shop's token (${tokens.length}).`);
  return warning(
    `${others.length} of ${tokens.length} tokens open only with an earlier key.`,
    "Run `otklik key rotate` before you discard that key.",
  );
}

/** Tries the key on every stored token. It never generates one: a new key would hide that the real one is missing. */
export function checkKey({ settings, spoilt }: Usable, shops?: ExaminedShop[]): { findings: Finding[]; vault?: Vault } {
  const ending = (verdict: Verdict, vault?: Vault) => ({ findings: about("key", [verdict]), vault });
  if (spoilt("key")) return ending(skipped("It has a bad setting."));
  if (!shops) return ending(skipped("The store could not be read."));

  const tokens = shops.flatMap(({ sealedToken }) => sealedToken ?? []);
  const source = settings.encryptionKey ? "ENCRYPTION_KEY" : keyFile(settings.dataDir);
  try {
    const key = currentKey(settings);
    if (!key && tokens.length > 0) return ending(broken(missingKeyText(settings), MISSING_KEY_FIX));
    if (!key) return ending(ok("There is none yet: `otklik start` will generate it in DATA_DIR."));
    const vault = openVault(settings);
    return ending(verdictOn(tokens, source, new Vault(key), vault), vault);
  } catch (error) {
    return ending(broken(causeOf(error)));
  }
}
