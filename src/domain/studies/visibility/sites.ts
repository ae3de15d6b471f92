import { getDomain } from "tldts";
import type { Brand } from "../terms.ts";

const SITES = {
  marketplace: `wildberries.ru wb.ru ozon.ru market.yandex.ru megamarket.ru avito.ru lamoda.ru aliexpress.ru
    aliexpress.com amazon.com ebay.com etsy.com`,
  retailer: `dns-shop.ru mvideo.ru eldorado.ru citilink.ru detmir.ru goldapple.ru letu.ru vseinstrumenti.ru
    lemanapro.ru sportmaster.ru bestbuy.com walmart.com`,
  reviews: "otzovik.com irecommend.ru reviews.yandex.ru rskrf.ru trustpilot.com rtings.com consumerreports.org",
  media: `ixbt.com rbc.ru kp.ru lenta.ru ria.ru kommersant.ru lifehacker.ru t-j.ru 3dnews.ru nytimes.com cnet.com
    techradar.com theverge.com forbes.com`,
  community: `dzen.ru vc.ru habr.com pikabu.ru dtf.ru 4pda.to vk.com vk.ru ok.ru t.me otvet.mail.ru reddit.com
    quora.com medium.com`,
  video: "youtube.com youtu.be rutube.ru vkvideo.ru tiktok.com",
  reference: "wikipedia.org ruwiki.ru",
};
export type SiteType = keyof typeof SITES | "other";

const TYPES = Object.entries(SITES).flatMap(([type, list]) =>
  list.split(/\s+/).map((site) => ({ site, type: type as SiteType })),
);

/** A web address, with or without its scheme. */
export function addressOf(text: string): URL | null {
  const written = text.trim();
  const url = URL.parse(/^[a-z][a-z\d+-]*:(?!\d)/i.test(written) ? written : `https://${written}`);
  return url && /^https?:$/.test(url.protocol) ? url : null;
}

/** In lower case and Punycode, without `www`. */
export const hostOf = (text: string) => addressOf(text)?.hostname.replace(/^www\.(?=.+\.)|\.$/g, "") ?? null;

/** Private suffixes count, as `one.spb.ru` and `other.spb.ru` have unrelated owners. */
export const registrable = (host: string) => getDomain(host, { allowPrivateDomains: true });

const within = (host: string, domain: string) => host === domain || host.endsWith(`.${domain}`);

/** What kind of site it is, whoever owns it. */
export const typeOf = (host: string): SiteType => TYPES.find(({ site }) => within(host, site))?.type ?? "other";

/** Finds the brands that list a host, or a domain above it. */
export function ownership(brands: Brand[]): (host: string) => string[] {
  const listed = brands.map(({ name, domains }) => ({ name, hosts: domains.flatMap((one) => hostOf(one) ?? []) }));
  return (host) => listed.filter(({ hosts }) => hosts.some((domain) => within(host, domain))).map(({ name }) => name);
}
