import { z } from "zod";
import { type Planned, plannedSchema, UNPLANNED } from "../../domain/prompts/analyst.ts";
import { parseJson } from "../../domain/text/json.ts";

// Keywords in place of a language model. They serve the demo's examples, and say nothing of how a real model plans.

const dataSchema = z.object({
  сегодня: z.string().default(""),
  вопрос: z.string(),
  данные: z.object({ магазины: z.array(z.string()), категории: z.array(z.string()) }).optional(),
  прежний: z.object({ план: plannedSchema }).optional(),
});

type Cues<Value> = [Value, RegExp][];

const REFUSALS: Cues<Planned["reason"]> = [
  ["visits", /конверси|просмотр|conversion|visits/],
  ["advertising", /реклам|\bads\b|advertis/],
  ["margin", /марж|прибыл|margin|profit/],
  ["stock", /остат|осталось|stock/],
  ["competitors", /конкурент|competitor/],
  ["causal", /почему|из-за|стоит ли|\bwhy\b|should we/],
  ["forecast", /будет|прогноз|\bwill\b|forecast/],
];

const METRICS: Cues<Planned["metric"]> = [
  ["average_order_value", /средн\S+ чек|average order|\baov\b/],
  ["return_rate", /возвращают|(доля|процент) возврат|return rate|get returned/],
  ["complaints", /жал[оу]|complain/],
  ["card_gaps", /пробел|card gaps?/],
  ["reply_time", /быстро|время ответа|how fast|reply time/],
  ["rating", /рейтинг|оценк|rating/],
  ["new_customers", /нов\S+ покупател|new customers/],
  ["repeat_customers", /повторн|repeat/],
  ["active_customers", /сколько.* (покупател|клиент)|customers/],
  ["revenue", /выручк|заработ|лидир|денег|revenue|earn|\blead/],
  ["returns", /возврат|returns/],
  ["units", /штук|units/],
  ["orders", /заказ|orders/],
  ["reviews", /отзыв|reviews/],
];

const BREAKDOWNS: Cues<Planned["by"]> = [
  ["category", /категориям|какие категории|categories|by category/],
  ["product", /товарам|какие товары|products|by product/],
  ["shop", /магазинам|by shop/],
  ["month", /месяцам|помесячно|by month|monthly/],
  ["topic", /на что|what do buyers/],
];

const PERIODS: Cues<string> = [
  ["last_month", /прошл\S+ месяц|last month/],
  ["this_month", /эт\S+ месяц|this month/],
  ["this_year", /эт\S+ год|this year/],
  ["last_year", /прошл\S+ год|last year/],
  ["yesterday", /вчера|yesterday/],
  ["all", /вс[её] время|all time/],
];

const MONTHS =
  "январ|january феврал|february март|march апрел|april ма[йея]|may июн|june июл|july август|august сентябр|september октябр|october ноябр|november декабр|december".split(
    " ",
  );

const BY_WEEKDAY =
  "select to_char(at, 'FMDay') as weekday, count(distinct (shop, order_id)) as orders from sales group by 1 order by 2 desc";

function periodIn(question: string, today: string): string | undefined {
  const year = /20\d\d/.exec(question)?.[0];
  const month = `${MONTHS.findIndex((names) => new RegExp(`(?<!\\p{L})(${names})`, "u").test(question)) + 1}`.padStart(
    2,
    "0",
  );
  if (month === "00") return PERIODS.find(([, cue]) => cue.test(question))?.[0] ?? year;
  return `${year ?? +today.slice(0, 4) - Number(month > today.slice(5, 7))}-${month}`;
}

const SOUGHT =
  /(?:(?:пишут|писали|спрашивают|отвечали)(?:,? что| про| об?)?|со слов(?:ом|ами)|that (?:say|mention)) ([^?!]+)/;

/** The words come last in the question, and its filters before them. */
function searchIn(question: string): { filters: string; plan: Partial<Planned> } | undefined {
  const sought = /найди|найти|покажи|сколько|find|how many/.test(question) && SOUGHT.exec(question);
  if (!sought) return undefined;
  const filters = question.slice(0, sought.index);
  const inReplies = /ответ|отвечали|replies/.test(filters + sought[0].split(" ")[0]);
  const kind = /отзыв|review/.test(filters) ? "review" : /вопрос|question/.test(filters) ? "question" : null;
  const product = /(?:товар[еу]?|product) [«"](.+?)[»"]/.exec(filters)?.[1] ?? null;
  return { filters, plan: { action: "search", words: sought[1], kind, product, side: inReplies ? "reply" : "buyer" } };
}

function starsIn(question: string): number[] | undefined {
  const [, from, to = from] = /\b([1-5])(?:[-–]([1-5]))?[ -]?(?:★|зв[её]зд|star)/.exec(question) ?? [];
  return from ? [1, 2, 3, 4, 5].filter((stars) => stars >= +from && stars <= Number(to)) : undefined;
}

export function simulatedAnalysis(prompt: string, wantsSql: boolean): string {
  const data = parseJson(dataSchema, prompt);
  const question = data?.вопрос.toLowerCase() ?? "";
  const byWeekday = /день недели|weekday/.test(question);
  if (wantsSql) return JSON.stringify({ sql: byWeekday ? BY_WEEKDAY : "select" });

  const study = /тест порядка|мест\S+ в списке|order test/.test(question)
    ? "order_test"
    : /ии-|нейросет|assistants/.test(question) && "visibility";
  if (study) return JSON.stringify({ ...UNPLANNED, action: study });

  const cued = <Value>(cues: Cues<Value>) => cues.find(([, cue]) => cue.test(question))?.[0];
  const earlier = /^(а|и|and|разбей)\s/.test(question) ? data?.прежний?.план : undefined;
  const base = { ...UNPLANNED, ...earlier };
  const named = (names: string[] = []) => names.filter((name) => question.includes(name.toLowerCase()));
  const [reason, metric = base.metric, shops] = [cued(REFUSALS), cued(METRICS), named(data?.данные?.магазины)];
  const search = searchIn(question);
  if (search || base.words) {
    const filters = search?.filters ?? question;
    return JSON.stringify({
      ...base,
      ...search?.plan,
      period: periodIn(filters, data?.сегодня ?? "") ?? base.period,
      stars: starsIn(filters) ?? base.stars,
      shops: shops.length > 0 ? shops : base.shops,
    });
  }
  const planned: Planned = {
    ...base,
    action: reason || !metric ? "refuse" : byWeekday ? "sql" : "metric",
    reason: reason ?? (metric ? null : "off_topic"),
    metric,
    period: periodIn(question, data?.сегодня ?? "") ?? base.period,
    against: /год к году|year o(n|ver) year/.test(question)
      ? "year_before"
      : /вырос|grow/.test(question)
        ? "previous"
        : base.against,
    by: cued(BREAKDOWNS) ?? base.by,
    shops: shops.length > 0 ? shops : base.shops,
    category: named(data?.данные?.категории)[0] ?? base.category,
  };
  return JSON.stringify(planned);
}
