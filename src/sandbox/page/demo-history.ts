// An invented past for the demo's shops: what buyers keep writing, and what the seller keeps answering.

import { addPast } from "../marketplaces/history.ts";
import type { SandboxShop } from "../marketplaces/shop.ts";
import { BLANKET, KETTLE, LAMP, ROBE } from "./demo-shop.ts";

/** One thing that buyers say in several ways, with the seller's ways of answering. A question has no `stars`. */
interface Theme {
  productId: string;
  times: number;
  stars?: number[];
  texts: string[];
  replies: string[];
}

const QUESTIONS: Theme[] = [
  {
    productId: KETTLE,
    times: 16,
    texts: [
      "Чем чистить его от накипи?",
      "Можно ли кипятить в нём лимонную кислоту?",
      "Вода жёсткая, как убирать налёт?",
      "Подскажите, как избавиться от накипи на дне",
    ],
    replies: [
      "Накипь убирает лимонная кислота: столовая ложка на литр воды, вскипятить, оставить на 20 минут и сполоснуть.",
      "Вскипятите литр воды со столовой ложкой лимонной кислоты, через 20 минут слейте и сполосните чайник.",
    ],
  },
  {
    productId: KETTLE,
    times: 9,
    texts: ["Сколько воды можно налить самое меньшее?", "Одну кружку вскипятить можно?", "Какой минимальный объём?"],
    replies: ["Наливайте не меньше 0,5 л, до отметки MIN.", "Минимум 0,5 л: это отметка MIN на шкале."],
  },
  {
    productId: BLANKET,
    times: 12,
    texts: ["Как его сушить после стирки?", "В сушильную машину можно?", "Не вытянется, если повесить сушиться?"],
    replies: [
      "Сушите плед разложенным на ровной поверхности. В сушильной машине он сядет, а на верёвке вытянется.",
      "Плед сушат только горизонтально, без сушильной машины и не на верёвке.",
    ],
  },
  {
    productId: LAMP,
    times: 13,
    texts: [
      "От пауэрбанка работает?",
      "Можно подключить к внешнему аккумулятору?",
      "На даче нет розетки, от повербанка будет светить?",
    ],
    replies: [
      "Да, лампа работает от внешнего аккумулятора с выходом 5 В, 2 А.",
      "Да, подойдёт пауэрбанк на 5 В и 2 А.",
    ],
  },
  {
    productId: LAMP,
    times: 8,
    texts: ["Блок питания в комплекте есть?", "Вилка в розетку прилагается или только провод?"],
    replies: ["В комплекте только кабель USB. Подойдёт адаптер от телефона на 5 В, 2 А."],
  },
  {
    productId: ROBE,
    times: 10,
    texts: ["Садится после стирки?", "Какая усадка у ткани?", "Брать впритык или сядет?"],
    replies: [
      "После первой стирки халат садится по длине на 2–3 см, в ширину не меняется.",
      "Усадка небольшая: 2–3 см по длине после первой стирки.",
    ],
  },
  {
    productId: ROBE,
    times: 4,
    texts: ["Будет ли белый цвет?", "Когда появятся другие цвета?"],
    replies: [
      "Белые халаты ждём на складе к 15 марта.",
      "Новая партия приедет на следующей неделе, следите за карточкой.",
    ],
  },
];

const COMPLAINTS: Theme[] = [
  {
    productId: KETTLE,
    times: 7,
    stars: [3, 2, 3, 4],
    texts: ["Вода пахнет пластиком.", "Первый чай пить невозможно, запах химии.", "Новый чайник, а у воды привкус."],
    replies: [
      "Жаль, что так вышло. Вскипятите полный чайник с чайной ложкой соды, слейте и дважды прокипятите чистую воду: запах уйдёт.",
      "Запах нового чайника убирает сода: чайная ложка на полный объём, вскипятить, затем два раза прокипятить чистую воду.",
    ],
  },
  {
    productId: KETTLE,
    times: 4,
    stars: [3, 2],
    texts: ["Кипит и не выключается, вся кухня в пару.", "Не отключается сам, приходится караулить."],
    replies: ["Проверьте, закрыта ли крышка до щелчка и стоит ли фильтр в носике: без них пар не доходит до датчика."],
  },
  {
    productId: LAMP,
    times: 6,
    stars: [2, 3, 3],
    texts: ["На максимальной яркости мерцает.", "Подключила к ноутбуку, а она моргает.", "Свет дрожит, глаза устают."],
    replies: [
      "Лампа мерцает, когда ей не хватает питания. Подключите её к адаптеру на 5 В, 2 А, а не к порту ноутбука.",
      "Попробуйте адаптер на 5 В, 2 А: порт компьютера даёт слишком слабый ток, поэтому свет дрожит.",
    ],
  },
  {
    productId: BLANKET,
    times: 5,
    stars: [3, 4, 3],
    texts: ["Лезет ворс, весь диван в пуху.", "Красивый, но оставляет ворсинки на одежде."],
    replies: [
      "Лишний ворс остаётся после вязки. Постирайте плед отдельно при 30 °C без отжима, и он перестанет сыпаться.",
    ],
  },
  {
    productId: ROBE,
    times: 5,
    stars: [3, 4],
    texts: ["После стирки стал жёсткий.", "Махра задубела, уже не такой мягкий."],
    replies: [
      "Стирайте халат жидким средством без кондиционера, с дополнительным полосканием, и не сушите на батарее.",
    ],
  },
  {
    productId: LAMP,
    times: 2,
    stars: [1, 2],
    texts: ["Пришла с трещиной на основании.", "Коробка мятая, плафон расколот."],
    replies: [
      "Простите, что лампа пришла такой. Оформите возврат по браку в личном кабинете и приложите фото, мы одобрим заявку.",
    ],
  },
];

const THANKS = [
  "Спасибо за отзыв! Пусть служит долго.",
  "Рады, что покупка пришлась по душе!",
  "Спасибо, что нашли время написать. Пользуйтесь с удовольствием!",
];
const praise = (productId: string, texts: string[]): Theme => ({
  productId,
  times: 45,
  stars: [5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 4],
  texts,
  replies: THANKS,
});

const PRAISE = [
  praise(KETTLE, [
    "Греет быстро, шумит мало.",
    "Второй такой берём, теперь на дачу.",
    "Носик удобный, не проливает.",
    "Цвет как топлёное молоко, очень милый.",
    "Хватает на всю семью за раз.",
  ]),
  praise(BLANKET, [
    "Тёплый и лёгкий, спим под ним вдвоём.",
    "Подарила бабушке, она довольна.",
    "Вязка ровная, ниток не торчит.",
    "Серый ровно как на фото.",
    "Взяли в машину, в поездках выручает.",
  ]),
  praise(LAMP, [
    "Три яркости, на слабой хорошо как ночник.",
    "Места на столе почти не занимает.",
    "Вышиваю под ней по вечерам, всё видно.",
    "Стоит устойчиво, кот не уронил.",
    "Дочке к школе, ей нравится.",
  ]),
  praise(ROBE, [
    "После бани самое то.",
    "Капюшон глубокий, карманы большие.",
    "Мужу подошёл, размер в размер.",
    "Впитывает отлично, полотенце не нужно.",
    "Плотный, швы аккуратные.",
  ]),
];

const THEMES = [...QUESTIONS, ...COMPLAINTS, ...PRAISE];
const NAMES = ["Галина", "Роман", "", "Вероника", "Олег", "Людмила", "", "Денис", "Карина", "Тимур", "Зоя"];
/** True when they were written, and of no use to a later buyer. */
const DATED = [
  "До 31 декабря на него действует скидка 15%.",
  "С наступающим 8 Марта!",
  "На этой неделе склад отгружает с задержкой.",
];
const DAY_MS = 86_400_000;
const DAYS_AGO = { first: 420, last: 1 };
/** The shop has grown, so its recent weeks have the most items, and the reports have something to show. */
const GROWTH = 2;

const nth = <Value>(values: readonly Value[], n: number) => values[n % values.length];

/** About 280 answered reviews and questions. The shop must have the demo's products. */
export function stockDemoHistory(shop: SandboxShop): void {
  const written = THEMES.flatMap((theme) =>
    Array.from({ length: theme.times }, (_, n) => ({ ...theme, n, place: (n + 0.5) / theme.times })),
  ).sort((one, other) => one.place - other.place);
  for (const [index, { productId, stars, texts, replies, n }] of written.entries()) {
    const daysAgo = DAYS_AGO.last + (DAYS_AGO.first - DAYS_AGO.last) * (1 - index / written.length) ** GROWTH;
    const item = { productId, text: nth(texts, n) ?? "", createdAt: new Date(Date.now() - daysAgo * DAY_MS) };
    const buyerName = nth(NAMES, index);
    const greeting = buyerName && index % 3 === 0 ? `${buyerName}, здравствуйте!` : "Здравствуйте!";
    const reply = [greeting, nth(replies, n), index % 8 === 5 && nth(DATED, index)].filter(Boolean).join(" ");
    const rating = stars && nth(stars, n);
    addPast(shop, rating ? { review: { ...item, rating, buyerName }, reply } : { question: item, reply });
  }
}
