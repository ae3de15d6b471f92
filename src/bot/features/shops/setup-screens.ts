import { FormattedString } from "@grammyjs/parse-mode";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { seenBacklog } from "../../../app/onboarding/setup/choices.ts";
import type { Setup } from "../../../app/onboarding/setup/setups.ts";
import {
  type BacklogCosts,
  goesOut,
  setupDetails,
  type TrialDraft,
} from "../../../app/onboarding/setup/trial-drafts.ts";
import { MARKETPLACES, PROFILES } from "../../../domain/marketplace.ts";
import { type Backlog, totalOf } from "../../../domain/setup/backlog.ts";
import { MODES } from "../../../domain/shops.ts";
import { backlogOffer } from "../../../wording/backlog.ts";
import type { Messages } from "../../../wording/messages.ts";
import { roubles, whole } from "../../../wording/numbers.ts";
import { refusedText } from "../../../wording/tokens.ts";
import type { Reader } from "../../features.ts";
import { keyboard, lines, type Screen } from "../../screen.ts";
import { SHOP } from "../../views/shop-buttons.ts";
import { VOICE } from "../voice/frame.ts";
import {
  ADD_SHOP,
  BACKLOG,
  CANCEL,
  CONTINUE,
  MARKETPLACE,
  NO_TOKEN,
  RENAME,
  SETUP_MODE,
  SHOW_TRIAL,
  TRY_AGAIN,
} from "./buttons.ts";

const titled = (title: string, ...parts: Parameters<typeof lines>[0]) =>
  lines([FormattedString.b(title), ...parts], "\n\n");

const cancelRow = (t: Messages, { id }: Setup) => [CANCEL.labelled(t.setup.cancel, id, "ask")];
const filesRow = (t: Messages, { id, marketplace, shopId }: Setup) =>
  PROFILES[marketplace].needsPaidPlan && shopId === null && [NO_TOKEN.labelled(t.setup.byFiles, id)];

export function marketplaceScreen(t: Messages, first: boolean): Screen {
  return {
    body: lines([first && t.setup.welcome, t.setup.whichMarketplace], "\n\n"),
    buttons: keyboard(...MARKETPLACES.map((name) => [MARKETPLACE.labelled(t.marketplaces[name], name)])),
  };
}

export function unfinishedScreen(t: Messages, setup: Setup): Screen {
  return {
    body: t.setup.unfinished(t.marketplaces[setup.marketplace]),
    buttons: keyboard([CONTINUE.labelled(t.setup.continue, setup.id)], cancelRow(t, setup)),
  };
}

export function directionsScreen(t: Messages, setup: Setup): Screen {
  const { marketplace, shopId } = setup;
  return {
    body: titled(t.setup.tokenFor(t.marketplaces[marketplace]), t.tokens.where[marketplace]),
    buttons: keyboard(filesRow(t, setup), shopId === null && [ADD_SHOP.labelled(t.setup.other)], cancelRow(t, setup)),
  };
}

function refusalScreen(t: Messages, setup: Setup): Screen {
  const { marketplace, refusal, sealedToken } = setup;
  if (!refusal) return unfinishedScreen(t, setup);
  return {
    body: lines(
      [`❌ ${refusedText(t, marketplace, refusal)}`, sealedToken ? t.tokens.pasteEither : t.tokens.pasteAnother],
      "\n\n",
    ),
    buttons: keyboard([CONTINUE.labelled(t.setup.directions, setup.id)], cancelRow(t, setup)),
  };
}

function modeScreen(t: Messages, setup: Setup, trial: readonly TrialDraft[]): Screen {
  const { mode } = t.voice;
  const { id, noTrial, canPublish } = setup;
  const choices = MODES.map((one) => {
    const out = trial.filter((row) => goesOut(one, row)).length;
    const share = one !== "review" && canPublish && trial.length > 0 ? ` ${t.setup.mode.share(out, trial.length)}` : "";
    return lines([FormattedString.b(mode.names[one]), `${mode.about[one]}.${share}`], ": ");
  });
  return {
    body: lines(
      [
        noTrial !== null && t.setup.noTrial[noTrial],
        titled(t.setup.mode.title, ...choices, mode.clean, canPublish ? t.setup.mode.advice : t.setup.mode.draftsOnly),
      ],
      "\n\n",
    ),
    buttons: keyboard(
      [{ ...SETUP_MODE.labelled(t.setup.mode.advised(mode.names.review), id, "review"), style: "primary" }],
      ...MODES.slice(1).map((one) => [SETUP_MODE.labelled(mode.names[one], id, one)]),
      [trial.length > 0 && SHOW_TRIAL.labelled(t.setup.trial.again, id)],
      [noTrial === "unread" && TRY_AGAIN.labelled(t.setup.tryAgain, id)],
      cancelRow(t, setup),
    ),
  };
}

function backlogScreen(t: Messages, setup: Setup, backlog: Backlog, costs: BacklogCosts): Screen {
  const words = t.setup.backlog;
  const { all, commented, uncounted } = backlog;
  const { partly, empty, hasRecent, size, cost } = backlogOffer(t, backlog, costs);
  const price = (part: "all" | "recent") => `${words[part]}: ${size(part)}, ${cost(part)}`;
  const kinds = [
    all.praise + all.complaint > 0 && words.withText(whole(t, all.praise + all.complaint)),
    all.question > 0 && words.questions(whole(t, all.question)),
    all.bare > 0 && words.bare(whole(t, all.bare)),
  ];
  const body = empty
    ? titled(words.empty, words.onlyNew)
    : titled(
        words.title(size("all")),
        (totalOf(all) > 0 || commented > 0) && lines([...kinds, commented > 0 && words.commented(whole(t, commented))]),
        partly && lines(uncounted.map((kind) => words.uncounted[kind])),
        lines([price("all"), hasRecent && price("recent"), words.left(roubles(t, costs.left), roubles(t, costs.cap))]),
        costs.all > costs.left && words.overCap,
        words.question(setup.mode !== "review" && setup.canPublish),
      );
  const seen = seenBacklog(setup);
  return {
    body,
    buttons: keyboard(
      [!empty && BACKLOG.labelled(`${words.all} · ${size("all")}`, setup.id, "all", seen)],
      [hasRecent && BACKLOG.labelled(`${words.recent} · ${size("recent")}`, setup.id, "recent", seen)],
      [BACKLOG.labelled(empty ? words.connect : words.none, setup.id, "none", seen)],
      [SETUP_MODE.labelled(t.buttons.back, setup.id, "back")],
    ),
  };
}

/** Where a setup stands, and what its person can do about it. */
export async function setupScreen(app: Backend, { t, actor }: Reader, setup: Setup): Promise<Screen> {
  const again = [TRY_AGAIN.labelled(t.setup.tryAgain, setup.id)];
  const cancel = cancelRow(t, setup);
  switch (setup.step) {
    case "token":
      return refusalScreen(t, setup);
    case "stuck":
      return { body: t.setup.stuck, buttons: keyboard(again, cancel) };
    case "no_plan":
      return {
        body: lines([t.setup.noPlan, t.tokens.notes.review_plan, t.setup.filesInstead], "\n\n"),
        buttons: keyboard(filesRow(t, setup), again, cancel),
      };
    case "mode":
      return modeScreen(t, setup, (await setupDetails(app, actor, setup.id)).trial);
    case "backlog":
      if (!setup.backlog) throw new TypeError("A setup reached its backlog with no count");
      return backlogScreen(t, setup, setup.backlog, (await setupDetails(app, actor, setup.id)).costs);
    default:
      return { body: t.setup.working[setup.step], buttons: keyboard(cancel) };
  }
}

export function connectedScreen(t: Messages, shop: Shop, canPublish: boolean): Screen {
  const { done } = t.setup;
  const next = [
    shop.pausedBy !== null && t.status.paused,
    canPublish ? done.next[shop.mode] : done.draftsOnly,
    PROFILES[shop.marketplace].archivesBareRatings && done.ratings,
    done.more,
  ];
  return {
    body: titled(done.title(shop.name), done.autoReply(t.marketplaces[shop.marketplace]), lines(next)),
    buttons: afterwards(t, shop),
  };
}

export function byFilesScreen(t: Messages, shop: Shop): Screen {
  return { body: titled(t.setup.done.added(shop.name), t.shops.byFiles), buttons: afterwards(t, shop) };
}

function afterwards(t: Messages, { id }: Shop) {
  return keyboard(
    [RENAME.labelled(t.shops.rename, id), VOICE.labelled(t.shops.voice, id)],
    [SHOP.labelled(t.shops.settings, id)],
  );
}
