import { alerts as enAlerts } from "../../../wording/en/alerts.ts";
import { basics as enBasics } from "../../../wording/en/basics.ts";
import { queue as enQueue } from "../../../wording/en/queue.ts";
import { shopHistory as enHistory } from "../../../wording/en/shop-history.ts";
import { shops as enShops } from "../../../wording/en/shops.ts";
import { voice as enVoice } from "../../../wording/en/voice.ts";
import { webShops as en } from "../../../wording/en/web-shops.ts";
import { webVoice as enWebVoice } from "../../../wording/en/web-voice.ts";
import { alerts as ruAlerts } from "../../../wording/ru/alerts.ts";
import { basics as ruBasics } from "../../../wording/ru/basics.ts";
import { queue as ruQueue } from "../../../wording/ru/queue.ts";
import { shopHistory as ruHistory } from "../../../wording/ru/shop-history.ts";
import { shops as ruShops } from "../../../wording/ru/shops.ts";
import { voice as ruVoice } from "../../../wording/ru/voice.ts";
import { webShops as ru } from "../../../wording/ru/web-shops.ts";
import { webVoice as ruWebVoice } from "../../../wording/ru/web-voice.ts";
import { inLanguage } from "../texts.ts";

export const words = inLanguage(ru, en);

export const voiceTexts = inLanguage(ruWebVoice, enWebVoice);

// The words that the pages share with the bot.
export const { tokens, setup: setupWords, shops: shopWords } = inLanguage(ruShops, enShops);
export const { voice: voiceWords } = inLanguage(ruVoice, enVoice);
export const { marketplaces } = inLanguage(ruBasics, enBasics);
export const { pause: pauseWords } = inLanguage(ruQueue, enQueue);
export const historyWords = inLanguage(ruHistory, enHistory);
export const { rightsToAdd } = inLanguage(ruAlerts, enAlerts);
export const troubles = { ...inLanguage(ruAlerts, enAlerts).alerts, ...words.troubles };
