import { LRUCache } from "lru-cache";

const anyWord = (...words: string[]) => new RegExp(`(?<!\\p{L})(?:${words.join("|")})(?!\\p{L})`, "u");
const ANY_ENDING = "\\p{L}{0,4}";
const stems = (list: string) => list.split(" ").map((stem) => stem + ANY_ENDING);

/** As in «Статус отзыва» or `reviewUrl`, the column names or counts something. */
const NAMING = anyWord(
  ...stems("дата статус ссылк номер количеств артикул штрихкод баркод адрес назван наименован автор черновик"),
  "время|код|имя|фио|тип|источник|srid",
  "ids?|uuid|sku|date|time|status|state|urls?|links?|count|number|code|barcode|address|name|author|type|source|draft",
);
/** These are names only as a whole title: «Что не так с товаром» is a buyer's words. */
const NAMES = new RegExp(
  `^(?:${[
    "товар|продукт|предмет|позиция|номенклатура|модель|категория|бренд|магазин|продавец|поставщик|склад|пвз|пункт выдачи",
    "регион|город|страна|покупатель|клиент|менеджер|фото|видео|решение|состояние|кто написал|кто решил",
    "(?:product|item)(?: title)?|model|category|brand|shop|store|seller|supplier|warehouse|region|city|country",
    "buyer|customer|user|manager|photos?|videos?|verdict|written by|decided by",
  ].join("|")})$`,
);
const PROSE = anyWord(
  ...stems("отзыв коммент комментар мнен впечатлен текст сообщен жалоб претенз замечан вопрос плюс минус достоинств"),
  ...stems("недостатк понрав примечан проблем review comment feedback opinion text message complaint question"),
  "body|content",
);

type Kind = "names" | "prose" | "unknown";
const kinds = new LRUCache<string, Kind>({ max: 20_000, memoMethod: (title) => kindOf(title) });

/** What the title of a column that no field is read from says of its cells. A JSON path goes by its last key. */
export const titleKind = (title: string): Kind => kinds.memo(title);

function kindOf(title: string): Kind {
  const words = title
    .replace(/^(?:\w+\.)+(?=\w)/, "")
    .replace(/(?<=\p{Ll})(?=\p{Lu})|[\s_.:*-]+/gu, " ")
    .trim()
    .toLowerCase();
  // «Комментарий автора» and `author_comment` are comments.
  const head = words.split(" ").at(/[а-я]/.test(words) ? 0 : -1) ?? "";
  if (PROSE.test(head)) return "prose";
  if (NAMING.test(words) || NAMES.test(words)) return "names";
  return PROSE.test(words) ? "prose" : "unknown";
}
