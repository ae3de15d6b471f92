import { fold } from "../text/fold.ts";
import { anyOf, phrases } from "../text/phrases.ts";
import { clausesAround, type Passage, parse, type Span, spanOf } from "../text/sentences.ts";
import { matchesOf } from "./rule.ts";
import { ASKING, STAFF, SUPPORT } from "./vocabulary.ts";

/** What a model answers when neither the card nor a fact answers a question. */
export const NO_DATA_MARKER = "НЕДОСТАТОЧНО_ДАННЫХ";

const MARKER = /(?:недостаточно|nedostato[ct]?c?hno)[^\p{L}\p{N}.,!?]{0,8}(?:данных|dann[yi]\p{L}{0,2})/gu;

const KNOWLEDGE = anyOf("информация данные =данных =данными сведение ответ упоминание подробность уточнение");
const STATED = anyOf(`
  указать указывать указываться сказать говориться уточнять уточняться уточнить сообщать сообщаться приводиться
  привести прописать =пишут написать упоминаться упомянуть описать раскрывать отразить обозначить
`);

const DODGES = phrases(`
  не ${STATED}, неизвестн*, не известный|знать, не уверенный, затрудняться
  ${KNOWLEDGE} & нет|отсутств*|недостаточно|недоступ*
  не располагать|иметь|содержать|найти|владеть|предоставить|хватать & ${KNOWLEDGE}
  в карточка|описание|характеристика & об|про|=этого|=такого|ничего & нет
  не ~ мочь|смочь|готовый|браться|получиться & сказать|ответить|подсказать|подтвердить|утверждать|гарантировать
    |назвать|сориентировать
  карточка|описание|производитель ~ молчать|умалчивать
  сложно|трудно|невозможно|нельзя & сказать|ответить|утверждать|определить
  =уточните|=уточняйте|=спросите|=узнайте|=узнавайте|=поинтересуйтесь|=проконсультируйтесь
  ${ASKING} & уточнить|уточнять|спросить|узнать|проконсультироваться|посоветоваться
  обратиться|написать|связаться|задать|адресовать & продавец|производитель|изготовитель|${SUPPORT}
  передать|переслать|перенаправить|направить & вопрос|запрос, передать & ${STAFF}
  =уточним|=уточню|=выясним|=выясню|=узнаем|=узнаю|=запросим|=спросим, вернуться с ответ, =уточняем у
  ответить|сообщить & позже|позднее|скоро, требовать уточнение, следить & обновление|новость|карточка
  =смотрите|=посмотрите|ознакомиться|=проверьте|=изучите & описание|карточка|характеристика|инструкция|этикетка
  найти & в описание|карточка|характеристика|инструкция
  посмотреть|найти|узнать|поискать|почитать & отзыв|сайт|интернет, подсказать|ответить|знать & производитель|изготовитель
  ${KNOWLEDGE} & =вся|=все|подробный & описание|карточка|характеристика|упаковка, зависеть от ~ фактор|партия|многое
  =закажите|заказать ~~ примерить|проверить|попробовать, все|это индивидуальный|индивидуально, как правило & такой|подобный
  скорее всего, вряд ли, вероятно|наверное|предположительно|=думаем|=полагаем, по идее, =должен|=должна|=должно подойти
`);

/** A guess about the buyer's pleasure, or an offer of more help, leaves the answer standing. */
const PLEASANTRY = phrases("понравиться|порадовать|довольный|оценить, если ~ остаться|возникнуть|появиться");

export function hasNoDataMarker(text: string): boolean {
  return markersIn(fold(text).text).length > 0;
}

/** Whether an answer says "I don't know" in words of its own, guesses, or sends the buyer to ask elsewhere. */
export function isDodge(text: string): boolean {
  return dodgesIn(parse(text)).length > 0;
}

export function markersIn(folded: string): Span[] {
  return matchesOf(MARKER, folded);
}

export function dodgesIn({ sentences }: Passage): Span[] {
  return sentences
    .filter(({ words }) => !PLEASANTRY.occursIn(words))
    .flatMap((sentence) => DODGES.find(sentence.words).map((match) => spanOf(clausesAround(match, sentence))));
}
