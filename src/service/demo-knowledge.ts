import { OPERATOR } from "../app/access/actor.ts";
import type { Backend } from "../app/app.ts";
import { importEntries } from "../app/knowledge/facts/import-entries.ts";
import type { EntryKind } from "../domain/knowledge/entry.ts";
import { BLANKET, KETTLE, LAMP, ROBE } from "../sandbox/page/demo-shop.ts";

const SHOP = "";

/** Invented. Nothing says what the kettle is made of, or whether the lamp has a timer, so those go to the seller. */
const ENTRIES: [kind: EntryKind, sku: string, topic: string, text: string, article?: string][] = [
  ["fact", KETTLE, "", "В носике есть съёмный сетчатый фильтр от накипи."],
  ["fact", KETTLE, "", "Подставка поворачивается на 360 градусов."],
  ["fact", BLANKET, "", "Плед не линяет и не оставляет ворса на одежде."],
  ["fact", BLANKET, "", "Плед приходит в тканевом мешке, который годится для подарка."],
  ["fact", LAMP, "", "Свет у лампы тёплый, желтоватый."],
  ["fact", LAMP, "", "Блока питания в комплекте нет, подойдёт зарядка от телефона."],
  ["fact", ROBE, "", "Пояс пришит к спинке, поэтому не теряется."],
  ["fact", ROBE, "", "Халат подходит и мужчинам, и женщинам."],
  ["fact", SHOP, "", "Вернуть товар можно через личный кабинет: откройте заказ и оформите заявку на возврат."],
  ["fact", SHOP, "", "Где находится заказ, видно в личном кабинете, в разделе доставок."],
  ["advice", KETTLE, "smell", "Если новый чайник пахнет, дважды прокипятите воду с лимоном и слейте её."],
  ["advice", KETTLE, "quality", "Если чайник шумит или выключается раньше времени, очистите дно от накипи."],
  ["advice", BLANKET, "quality", "Если появились катышки, снимите их машинкой и стирайте плед в мешке."],
  ["advice", BLANKET, "smell", "Если плед пахнет после упаковки, проветрите его несколько часов."],
  [
    "advice",
    LAMP,
    "defect",
    "Если лампа мигает, подключите её к зарядке от телефона: порту компьютера не хватает тока.",
  ],
  ["advice", LAMP, "quality", "Если кнопка не отзывается, протрите её сухой салфеткой."],
  ["advice", ROBE, "size", "Если халат тесен в плечах, выберите на размер больше: крой у него прилегающий."],
  ["advice", ROBE, "quality", "Если махра стала жёсткой, прополощите халат без кондиционера и встряхните."],
  ["action", SHOP, "defect", "Оформите заявку на возврат по браку в личном кабинете, и мы её одобрим."],
  ["action", SHOP, "damaged", "Приложите к заявке на возврат фото повреждения, и мы её одобрим."],
  ["action", SHOP, "missing_parts", "Напишите нам в чат с продавцом, и мы дошлём то, чего не хватает."],
  ["recommendation", BLANKET, "", "Для вечернего чтения под пледом у нас есть лампа «Маяк».", LAMP],
  ["recommendation", KETTLE, "", "К вечернему чаю подойдёт наш вязаный плед «Туман».", BLANKET],
  ["recommendation", ROBE, "", "К халату подойдёт наш вязаный плед «Туман».", BLANKET],
];

export async function loadDemoKnowledge(app: Backend, shopId: number): Promise<void> {
  const rows = ENTRIES.map(([kind, sku, topic, text, article], index) => ({
    place: { unit: "item", number: index + 1 } as const,
    fields: { kind, sku, topic, text, article },
  }));
  const outcome = await importEntries(app, OPERATOR, shopId, rows);
  if ("bad" in outcome) throw new Error(`The demo's knowledge was refused: ${JSON.stringify(outcome.bad)}`);
}
