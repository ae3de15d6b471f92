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
  covered: { sale: "Продажи известны полностью за", return: "Возвраты известны полностью за" },
  noDays: "таких дней нет",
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
  unmatched: (lines: number, days: string) =>
    `За ${days} есть и данные площадки, а строки из своей таблицы (${count(lines)}) не совпали с ними по заказу и товару. Если это те же продажи, они учтены дважды.`,
  alike: (lines: number) =>
    `Продаж за эти дни, которые в пределах 10 минут повторяют заказ, товар, количество и сумму другой: ${count(lines)}. У них другой line_id, поэтому они учтены. Если это те же продажи с новыми номерами, они учтены дважды.`,
  leftOut: (rows: number) => `Строк с ошибками, которые не войдут в итоги: ${count(rows)}.`,
};
