import type { Day } from "../../domain/days.ts";

const count = (number: number) => number.toLocaleString("ru");

export const salesFiles = {
  howTo: (megabytes: number, rows: number) =>
    [
      "Пришлите сюда файл с продажами, и я учту их в показателях магазина.",
      "• Wildberries: детализация еженедельного отчёта\n• Ozon: отчёт по отправлениям\n• Яндекс Маркет: отчёт по заказам\n• Своя таблица со столбцами kind, line_id, order_id, sku, quantity, amount, occurred_at",
      `Подойдёт .xlsx или CSV до ${megabytes} МБ и ${count(rows)} строк. Повторная загрузка ничего не удвоит.`,
    ].join("\n\n"),
  seeHowTo: "Какие файлы с продажами я читаю: /files",
  ownersAndAnalysts: "Это файл с продажами. Их загружают владельцы и аналитики.",
  plain: "Таблица продаж",
  export: (marketplace: string) => `Выгрузка продаж: ${marketplace}`,
  chooseShop: "В какой магазин загрузить?",
  noShop: "У вас нет магазина, к которому подходит этот файл: /shops",
  shop: (name: string) => `Магазин: ${name}`,
  importing: "Загружаю…",
  busy: (name: string) => `Я ещё загружаю «${name}». Дождитесь итога, а потом пришлите этот файл снова.`,
  cutOff:
    "Загрузку не удалось закончить. Пришлите файл ещё раз под тем же именем: без этого продажи магазина могут остаться недоступны.",
  hasBadRows: (rows: number) =>
    `Ничего не загружено. Строк с ошибками: ${count(rows)}. Исправьте их и пришлите файл снова.`,
  skipBad: "Загрузить без этих строк",
  more: (rest: number) => `… и ещё ${count(rest)}`,
  lines: (sales: number, returns: number) => `Продаж: ${count(sales)}, возвратов: ${count(returns)}.`,
  notSold: (underWay: number, cancelled: number) =>
    `Заказов в пути: ${count(underWay)}, отменённых: ${count(cancelled)}. Это не продажи.`,
  stored: (added: number, changed: number, same: number) =>
    `Новых строк: ${count(added)}, изменённых: ${count(changed)}, уже известных: ${count(same)}.`,
  repeats: (rows: number) => `Повторов, учтённых один раз: ${count(rows)}.`,
  skipped: (list: string) => `Пропущены строки, в которых нет продажи или возврата (${list}).`,
  day: (day: Day) => day.split("-").reverse().join("."),
  covered: { sale: "Дни с полными данными о продажах", return: "Дни с полными данными о возвратах" },
  noDays: "нет",
  cannotCover: {
    sale: "В файле нет статуса или количества, поэтому продажи по нему нельзя считать полными.",
    return: "Возвратов в такой выгрузке не бывает, поэтому они остаются неизвестными.",
  },
  nothingSold:
    "В файле нет доставленных заказов, поэтому продажи по нему неизвестны. Загрузите более позднюю выгрузку.",
  returnsUnlisted: "В файле нет возвратов. Возможно, их в него не включали, поэтому они остаются неизвестными.",
  noReturns: "Возвратов не было",
  lacking: (days: string) =>
    `Данные за ${days} неполны: к этим дням могут относиться строки с ошибками. Загрузите исправленный файл.`,
  differing: (rows: number, numbers: string) =>
    `Повторов, которые расходятся с первой строкой с тем же ID и заказом: ${count(rows)} (строки ${numbers}). Учтена первая.`,
  unpaid: (lines: number) => `Строк без суммы, которую заплатил покупатель: ${count(lines)}. Нулём я её не считаю.`,
  unpriced: (lines: number) => `Строк без цены продавца: ${count(lines)}. Нулём я её не считаю.`,
  future: (lines: number) => `Строк с датой в будущем: ${count(lines)}.`,
  askSchemes:
    "Ozon выгружает FBO и FBS отдельными отчётами. После этого файла у меня будут все заказы магазина за эти дни?",
  allSchemes: "Да, это все заказы",
  moreSchemes: "Нет, пришлю ещё отчёт",
  schemesUnknown: "Ozon выгружает FBO и FBS отдельно, поэтому по одному этому отчёту продажи нельзя считать полными.",
  held: {
    renumbered: (lines: number) => `Строк, которые отличаются от прежнего файла только line_id: ${count(lines)}.`,
    unmatched: (lines: number) =>
      `Строк из своей таблицы, которые не совпали по заказу и товару с данными площадки за тот же день: ${count(lines)}.`,
    meanwhile: (days: string) =>
      `Они не учтены, а данные за ${days} считаются неполными, пока вы не скажете, те же это продажи или другие.`,
  },
  settle: { same: "Те же продажи: не учитывать", other: "Другие продажи: учесть" },
  settled: {
    same: (lines: number) => `Строк, пропущенных как уже учтённые: ${count(lines)}.`,
    other: (lines: number) => `Строк, которые теперь учтены: ${count(lines)}.`,
  },
  heldChanged: "Эти строки с тех пор изменились. Смотрите /files",
  alike: (lines: number) =>
    `Продаж за эти дни, которые в пределах 10 минут повторяют заказ, товар, количество и сумму другой: ${count(lines)}. У них свой line_id, поэтому они учтены.`,
  leftOut: (rows: number) => `Строк с ошибками, которые не войдут в итоги: ${count(rows)}.`,
};
