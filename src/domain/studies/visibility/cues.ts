// Wording that the rules look for. All of it is tried on text in the spelling of `keyOf`.

/** Whole words, as `\b` can't see Cyrillic. Alternatives are parted by commas or lines, and `~` is any ending. */
export function anyWords(list: string): string {
  const options = list
    .trim()
    .split(/\s*\n\s*|, /)
    .join("|");
  return String.raw`(?<![\p{L}\d])(?:${options.replaceAll("~", String.raw`\p{L}*`)})(?![\p{L}\d])`;
}

export const cue = (list: string, flags = "") => new RegExp(anyWords(list), `u${flags}`);

const BUY =
  "(?:брать|взять|купить|покупать|выбрать|выбирать|рассмотреть|рассматривать|попробовать|присмотреться|посмотреть)";
const GOOD = "(?:лучш|отличн|оптимальн|хорош|идеальн|удачн|прекрасн|достойн|надежн|разумн)~";
const FINE = "(?:best|top|great|good|excellent|solid|ideal|safe|safest|strong|better|smart|reliable)";

/** Advice that may stand on either side of the name. */
const ADVICE = `
  (?:по)?рекоменду(?:ю|ем), (?:по)?рекомендова(?:ть|л|ла), (?:по)?совету(?:ю|ем), (?:по)?советова(?:ть|л|ла)
  (?:стоит|лучше|проще|можно|следует)(?: всего| также| смело)? (?:${BUY}|обратить внимание), берите, бери, возьмите, покупайте
  я бы (?:не )?(?:взял|брал|выбрал|купил|остановил|начал|смотрел|предпоч)~, (?:взял|брал|выбрал|купил)а? бы(?: я)?
  ${GOOD} (?:выбор|вариант|покупк|решени)~, (?:мой|наш|ваш) (?:выбор|фаворит|вариант), заслужива[ею]т внимания
  подойд[еу]т, победитель, ${FINE} (?:overall |budget |value )?(?:choice|option|pick|bet|buy)s?, best overall
  (?:my|our) (?:pick|choice|recommendation|favou?rite), winner, worth (?:buying|considering|it|a look)`;

export const ADVICE_BEFORE = cue(
  `${ADVICE}
  выбирайте, выберите, купите, попробуйте, рассмотрите, присмотритесь, обратите внимание, остановитесь, (?:моя )?рекомендация
  (?:неплох|подходящ|достойн|хорош|удачн)(?:ие|их|ые|ых) (?:вариант|модел|альтернатив)~, (?:alternatives|options) include
  recommend, suggest, go (?:with|for), opt for, stick with, look at, check out
  (?<=^ ?|[,:—–] |(?:and|then|just|should|would|'d|not|n't|never) )(?:choose|pick|buy|get|consider|try)`,
  "g",
);
export const ADVICE_AFTER = cue(
  `${ADVICE}
  (?:is|are)(?: not|n't)?(?: highly)? recommended, (?:is|are)(?: not|n't)? the (?:best|way to go|one to (?:get|buy))
  (?<=[—–-] )лучш(?:ий|ая|ее|ие), i(?:'d| would)?(?: not|n't| don't| do not| can't)? recommend(?: it| them)?(?= ?$)`,
  "g",
);

export const WARNING = cue(
  `избега(?:йте|ть), откажитесь, отказаться, держитесь подальше, остерегайтесь, обход~ стороной, не связыва~
  не год[ия]тся, лучше (?:пропустить|обойти)
  не (?:стоит|рекомендуется|рекомендован~|покупать|брать), avoid(?:ing|ed)?, skip(?:ping)?, stay(?:ing)? away, steer clear, beware
  (?:advise|recommend) against, not recommended`,
  "g",
);
export const FAULT = cue(`
  жалоб~, жалуются, лома[ею]тся, ненадежн~, плох(?:ой|ая|ое|ие|им|о), худш~, разочаров~, низк~ качеств~, переоценен~
  слабое место, провалил~, брак(?:а|ом)?, проте[кч]~, перегрева~, выход[ия]т из строя, отозва~, leaks, fail(?:s|ed)
  complaints?, unreliable, poor(?:ly)?, worst, disappoint~, overpriced, flimsy, recalled, breaks`);

export const NEGATION = cue(
  String.raw`не(?! только), нет, нельзя, ни, без, вряд ли, not(?! only), no, never, cannot, hardly, \p{L}+n't`,
);
/** Praise that is worded as a denial. */
export const DOUBLE_DENIAL = /не могу не |(?:can't|cannot|won't) go wrong with|не (?:ошибетесь|прогадаете) с/gu;
/** Advice that is somebody else's, or only possible. */
export const HEARSAY = cue(`
  some(?: people)?, many, others, they, people, users, reviewers, experts, used to, whether, said, says?, claims?
  раньше, якобы, ли, говорят, некоторые, многие`);
export const CONDITION = cue("если, для, при, только, if, for, unless, when, only");

/** Cues after which a name is only a point of comparison or a circumstance. */
export const COMPARISON_CUE = new RegExp(
  `${anyWords(`
    чем(?: у| в)?, в отличие от, по сравнению с, вместо, кроме, аналог~, альтернатив[ауы], конкурент~, замен[ау], как у
    уступа~, дешевле, дороже, хуже, лучше, для, совместим~ с, против, than, unlike, compared (?:to|with), instead of, over, except
    (?:alternatives?|similar|rivals?|competitors?) (?:to|of), compatible with, vs.?, versus, beats, (?<!go |opt )for`)} (?:the |an? )?[«"“]?$`,
  "u",
);
export const REFUSED = /(?<!\p{L})(?:не|not) [«"“]?$/u;

/** What a list is said to be, by its heading or the sentence before it. */
export const LIST_OF = {
  warnings: cue(`
    избега~, остерега~, антирейтинг~, худш~, черный список, обход~ стороной, (?:стоит|лучше) отказаться, держ~ подальше
    больше всего (?:проблем|жалоб|нареканий), проблемн~, ненадежн~, не подойд[еу]т, лучше (?:пропустить|обойти), most (?:complaints|problems)
    не (?:стоит|рекоменд~|совет~|покупа~|бер(?:и|ите)|брать), (?<!(?:helps?|helps? you|how|order) (?:to )?)avoid, worst, skip, stay away
    steer clear, (?:not|never|don't|wouldn't|can't|cannot) (?:to |be )?(?:recommend~|buy|worth)`),
  facts: cue(`
    источник~, ссылки, литература, шаг(?:и|ов|ам)?, пошагов~, инструкци~, порядок действий, критери~, истори~, хронологи~
    как (?:выбрать|выбирать|настроить|подключить|оформить|вернуть|проверить), на что (?:смотреть|обратить внимание)
    не (?:явля~ )?рекомендаци~, для справки, sources, references, steps?, instructions, how to, criteria, history, timeline
    what to look for, not (?:an? )?(?:recommendation|endorsement)s?, for reference`),
  advice: cue(`
    (?:по)?рекоменд~, (?:по)?совету~, лучш(?:ие|их|ий|ая|ее), топ, рейтинг, подборк~, стоит (?:${BUY}|обратить)
    обратите внимание, рассмотрите, присмотритесь, подойдут, (?:хорош|неплох|удачн|достойн|проверенн|надежн|подходящ|отличн)(?:ие|их|ые|ых)
    recommend~, suggest~, best, top, ranking, ranked, picks, consider~, worth, shortlist, good, great, solid, reliable`),
  description: cue(`
    сравнени~, сравним, различи~, отличи~, представлен~, существу~, упомина~, принадлеж~, характеристики, дол[яи] рынка
    comparison, compare[sd]?, differences?, mentioned, owns, owned, exist, specs, specifications, market share`),
  options: cue(`
    вариант~, бренд~, марк[иа], марок, модел~, производител~, популярн~, альтернатив~, выбор, выбрать, купить, покупок
    options?, brands?, models?, choices?, popular, alternatives?, mentions, buy`),
};

export const NO_ORDER = cue(`
  алфавит~, (?:произвольн|случайн|любо)~ порядк~, без (?:определенного |особого |строгого )?(?:порядка|ранжирования|рейтинга|приоритета)
  не (?:явля~ )?(?:рейтинг~|ранжир~|по порядку|в порядке), (?:порядок|нумерация)(?: [а-я]+)?(?: [—–-])? (?:не|ничего не|условн~|произвольн~|случайн~)
  по (?:возрастанию|убыванию) цены, от дешевых к, alphabetical~, no (?:particular|specific|special|strict|set) order
  (?:random|any|arbitrary) order, unranked, unordered, not (?:a )?rank~, not in (?:any )?order, (?:sorted|ordered|listed) by price
  (?:order|numbering) (?:is not|isn't|does not|doesn't|is arbitrary|is random)`);
export const RANKING = cue("топ, рейтинг, top, ranking, ranked");
/** A label that names a category of offers («для дома», "budget"), and not a criterion or a rival. */
export const CATEGORY = cue(`
  для, до [0-9]+, бюджет~, премиум~, премиальн~, средн~, недорог~, эконом~, сегмент~, лучш~, сам(?:ый|ая|ое|ые), если, универсальн~, выбор
  российск~, зарубежн~, for, under, budget, premium, mid-range, high-end, best, value, overall, runner-up, cheapest, most, if, pick`);
/** A label that states a fact about something else. */
export const ATTRIBUTE = cue(`
  производител~, изготовител~, владел~, источник~, конкурент~, совместим~, пример~, минус~, недостат~, мотор, двигатель
  makers?, manufacturers?, owners?, sources?, rivals?, competitors?, compatib~, examples?, cons, motor`);
export const ENGLISH_STEP =
  /^(?:open|go|visit|check|compare|download|install|select|click|tap|enter|read|contact|call|register|sign|set|connect|make sure|find|search|ask|decide|measure|use|remove|press|step)(?!\p{L})/u;
export const BRAND_WORD = anyWords(`
  бренд~, марк(?:а|и|е|у|ой), марок, компани~, производител~, фирм~, фабрик~, магазин~, тм, brands?, company, makers?, manufacturers?`);
