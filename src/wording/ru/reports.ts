import type { MessageKind } from "../../domain/marketplace.ts";
import type { Purpose } from "../../domain/models/budget.ts";
import type { Cause, Period } from "../../domain/reports/terms.ts";

export const reports = {
  reports: {
    locale: "ru-RU",
    units: { second: "с", minute: "мин", hour: "ч", day: "дн" },
    outOf: (part: string, whole: string) => `${part} из ${whole}`,
    andMore: (count: number) => `…и ещё: ${count}`,
    allShops: "Все магазины",
    commands: {
      stats: "Статистика с графиком",
      digest: "Итоги дня",
      worst: "На какие товары жалуются",
      budget: "Расходы и лимит",
    },
    figures: {
      received: (reviews: string, low: string, questions: string) =>
        `Отзывов: ${reviews} (1–3★: ${low}) · вопросов: ${questions}`,
      nothing: "Новых отзывов и вопросов не было.",
      coverage: "С ответом",
      sending: "Отправляются или на модерации",
      time: "Время до ответа",
      times: (median: string, slow: string) => `половина — за ${median}, 90% — за ${slow}`,
      automatic: "Без участия людей",
      edited: "Черновиков изменили",
      rejected: "Черновиков пропустили",
      verdicts: "Правки и пропуски",
      cost: "Расходы на модели",
      noReplies: "я ещё ничего не опубликовал",
      noTimes: "пока не по чему считать",
      noVerdicts: "люди ещё не решали",
    },
    digest: {
      title: "☀️ Итоги дня",
      waiting: (all: number, urgent: number) => `Ждут решения: ${all}${urgent > 0 ? `, срочных: ${urgent}` : ""}`,
      nobodyWaits: "Очередь пуста.",
      month: (spent: string, cap: string) => `За месяц: ${spent} из ${cap}`,
      capReached: "⛔ Лимит исчерпан, черновики не пишу: /budget",
      read: (time: string) => `проверен ${time}`,
      neverRead: "ещё не проверялся",
      unconnected: "не подключён к площадке",
      feeds: { review: "отзывы", question: "вопросы" } satisfies Record<MessageKind, string>,
      unread: (feeds: string, since?: string) => `${feeds} не читаются${since ? ` с ${since}` : ""}`,
      paused: "публикация остановлена",
      gap: (when: string) => `не читался: ${when}`,
      downtime: (when: string) => `⚠️ Я не работал: ${when}.`,
      gaps: (count: number, total: string, longest: string) =>
        `перерывов ${count}, всего ${total}, самый долгий ${longest}`,
      stats: "📊 Статистика",
      settings: "⚙️ Рассылка",
    },
    subscription: {
      about:
        "Каждый день я присылаю итоги, даже если ничего не случилось: не пришли — значит, я не работаю. " +
        "По понедельникам добавляю товары с жалобами, а о всплеске плохих оценок пишу сразу.",
      next: (when: string) => `Следующие итоги: ${when}. Чтобы сменить час, выберите его ниже.`,
      off: "Сейчас отчёты вам не приходят.",
      toggle: "Присылать отчёты",
    },
    stats: {
      periods: { today: "Сегодня", yesterday: "Вчера", week: "7 дней", month: "30 дней" } satisfies Record<
        Period,
        string
      >,
      byHour: "Отзывы и вопросы по часам",
      byDay: "Отзывы и вопросы по дням",
      series: {
        automatic: "Без участия людей",
        approved: "Одобрили люди",
        elsewhere: "В кабинете",
        open: "Без ответа",
        imported: "История",
      },
      explain: "Как это считается",
      definitions: (timeZone: string) =>
        `Считаю отзывы и вопросы, которые я получил за период, и смотрю, что с ними сейчас. Дни — по поясу ${timeZone}.\n\n` +
        "• С ответом: ответ опубликован, мной или в кабинете. Делю на всё полученное. Удалённое с площадки не считаю нигде.\n" +
        "• Время до ответа: от записи покупателя до того, как я увидел свой ответ опубликованным, вместе с модерацией. " +
        "Старые отзывы, написанные до подключения магазина, и оставшиеся без ответа не учитываю.\n" +
        "• Без участия людей: никто не нажимал «Опубликовать». Делю на все мои опубликованные ответы.\n" +
        "• Изменили: одобрили после правки или просьбы переписать. Пропустили: нажали «Пропустить». " +
        "Делю на мои черновики, которые люди одобрили или пропустили.\n" +
        "• История: загруженные отзывы и вопросы считаю по дню, когда их написали, и только в их числе и в средней оценке.\n" +
        "• Расходы: вызовы моделей для ответов за этот период. Их видят только владельцы.",
    },
    worst: {
      title: "👎 Жалобы за 7 дней",
      causes: { product: "Товар", packaging: "Упаковка", delivery: "Доставка" } satisfies Record<Cause, string>,
      total: (complaints: string, reviews: string) => `Отзывов с жалобой: ${complaints} из ${reviews}`,
      since: (time: string) => `По отзывам, написанным с ${time}`,
      unexplained: (count: string) => `Из них без понятной причины: ${count}`,
      share: (complaints: string, reviews: string) => `жалоб: ${complaints}, всего отзывов: ${reviews}`,
      none: "Жалоб не было.",
      product: (id: string) => `Артикул ${id}`,
    },
    spike: {
      title: (shop: string) => `📈 Всплеск плохих оценок · ${shop}`,
      change: (now: string, before: string) => `1–3★ за 3 дня: ${now}\nЗа 4 недели до этого: ${before}`,
      worst: "На что жалуются",
    },
    stall: {
      title: "🚨 Магазины не проверяются",
      since: (shop: string, time?: string) => `• ${shop}: ${time ? `последний раз ${time}` : "ещё ни разу"}`,
    },
    budget: {
      title: "💰 Расходы на модели в этом месяце",
      purposes: { replies: "Ответы", studies: "Исследования", analyst: "Аналитика" } satisfies Record<Purpose, string>,
      about:
        "На 80% лимита я предупрежу. На 100% оценки без текста по-прежнему получают шаблон, а остальное ждёт в очереди " +
        "без черновика. У исследований и аналитики лимиты свои, и ответы они не остановят. Счёт обнуляется 1-го числа.",
      change: (purpose: string) => `Лимит: ${purpose.toLowerCase()}`,
      ask: (purpose: string, ceiling: string) =>
        `${purpose}: сколько рублей можно тратить в месяц? Не больше ${ceiling}: этот потолок задаёт администратор.`,
      hint: "Например, 3000",
      badAmount: (most: string) => `Нужна сумма в рублях от 0 до ${most}, например 3000. Отмена: /cancel`,
      warning: (purpose: string, share: string) => `🟡 ${purpose}: месячный лимит на исходе, потрачено ${share}.`,
      reached: (purpose: string, share: string) => `⛔ ${purpose}: месячный лимит исчерпан, потрачено ${share}.`,
      repliesStop:
        "Оценки без текста по-прежнему получают шаблон. Остальное ждёт в очереди без черновика: ответ можно написать " +
        "самим. Когда вы поднимете лимит или начнётся новый месяц, я предложу подготовить черновики.",
      othersStop: "На ответы покупателям это не влияет.",
      reopened: "🟢 Лимит снова позволяет писать черновики.",
      held: (count: string) => `Из-за лимита ждут в очереди: ${count}.`,
      offer:
        "Сам я к ним не вернусь. Могу подготовить черновики: дальше всё пойдёт по режиму магазина, вплоть до публикации.",
      draft: (count: string) => `Подготовить черновики · ${count}`,
      drafting: (count: string) => `Готовлю черновики: ${count}.`,
      stillOver: "Лимит исчерпан. Сначала поднимите его: /budget",
      nothingHeld: "Таких уже нет, или они открыты у коллег.",
      open: "💰 Лимиты",
      ceilings: "Потолки для продавцов",
      aboutCeilings: "Владелец выбирает лимит сам, но не выше потолка. Чей потолок изменить?",
      ceiling: (purpose: string, spent: string, ceiling: string) =>
        `${purpose}: потрачено ${spent}, потолок ${ceiling}`,
      changeCeiling: (purpose: string) => `Потолок: ${purpose.toLowerCase()}`,
      askCeiling: (purpose: string) => `${purpose}: какой потолок поставить, в рублях за месяц?`,
    },
  },
};
