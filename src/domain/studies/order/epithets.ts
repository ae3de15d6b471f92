import { uniq } from "es-toolkit";
import { anyOf, phrases } from "../../text/phrases.ts";
import { parse, spanOf } from "../../text/sentences.ts";

// «Топ» is a garment, «высший» a grade of flour and «Super AMOLED» a kind of screen, so none is listed alone.
const EPITHETS = phrases(`
  ${anyOf(`
    лучший =лучшая =лучшее =лучшие лучшег* лучшем* лучшей лучшую лучших лучшим* наилучш* идеальн* превосходн*
    отличн* прекрасн* великолепн* потрясающ* шикарн* роскошн* восхитительн* изумительн* замечательн* невероятн*
    непревзойден* безупречн* бесподобн* несравнен* уникальн* эксклюзивн* премиальн* премиум* элитн* первоклассн*
    высококачествен* качественный надежный сверхнадежн* стильный модный легендарн* революционн* инновационн*
    выгодный топовый хит бестселлер новинка =супер суперцен* суперкачеств* суперски* сенсаци* популярный незаменим*
    best greatest finest perfect ideal excellent amazing awesome incredible outstanding superb superior stunning
    fantastic ultimate unbeatable unrivalled unrivaled unmatched unique exclusive premium luxury luxurious elite
    legendary revolutionary innovative bestsell* stylish reliable flawless
  `)}
  =самый|=самая|=самое|=самые <ADJF>, лидер продажа|рынок, топ продажа, выбор покупатель|эксперт, номер один
  высокий|высший|высочайший качество, вне конкуренция, не иметь аналог, нет аналог
  top|high quality|rated, world class, must have, number one, market leader|leading
`);
const PLAIN_USES = phrases("best before|by, отличный от, уникальный номер|код|идентификатор, unique id|code|number");
/** «Размер №1» and «цвет #1» name a variant. */
const NUMBER_ONE =
  /(?<=^|(?:бренд|выбор|товар|brand|choice)\s)[№#]\s?1(?!\d)(?=\s\p{L})|[№#]\s?1(?=\s(?:в|на|по|среди|in)\s)/giu;

/** The advertising words in a text, as they are written there. */
export function epithetsIn(text: string): string[] {
  const passage = parse(text);
  const listed = passage.sentences.flatMap(({ words }) => {
    const plain = PLAIN_USES.find(words).flat();
    return EPITHETS.find(words)
      .filter((match) => !match.some((word) => plain.includes(word)))
      .map(spanOf)
      .map(({ start, end }) => passage.quote(start, end));
  });
  return uniq([...listed, ...(text.match(NUMBER_ONE) ?? [])]);
}
