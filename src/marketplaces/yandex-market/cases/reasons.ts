// Market gives reasons only as codes. The model and the seller's reports read them in Russian, as they do buyers' words.

const REASONS: Record<string, string> = {
  BAD_QUALITY: "Брак",
  DOES_NOT_FIT: "Товар не подошёл",
  WRONG_ITEM: "Привезли не то",
  DAMAGE_DELIVERY: "Повреждён при доставке",
  LOYALTY_FAIL: "Брак или пересорт, виновник не установлен",
  CONTENT_FAIL: "Ошибка Маркета в описании",
  DELIVERY_FAIL: "Товар не доставлен",
};

const DETAILS: Record<string, string> = {
  USER_DID_NOT_LIKE: "не понравился",
  USER_CHANGED_MIND: "покупатель передумал",
  DELIVERED_TOO_LONG: "слишком долгая доставка",
  BAD_PACKAGE: "повреждена заводская упаковка",
  DAMAGED: "царапины или сколы",
  NOT_WORKING: "не работает",
  INCOMPLETENESS: "неполный комплект",
  WRAPPING_DAMAGED: "повреждена транспортная упаковка",
  ITEM_WAS_USED: "товаром уже пользовались",
  BROKEN: "разбит",
  BAD_FLOWERS: "цветы плохого качества",
  WRONG_ITEM: "другой товар",
  WRONG_COLOR: "другой цвет",
  DID_NOT_MATCH_DESCRIPTION: "не соответствует описанию",
  WRONG_ORDER: "чужой заказ",
  WRONG_AMOUNT_DELIVERED: "не то количество",
  PARCEL_MISSING: "не хватает части заказа",
  INCOMPLETE: "заказ доставлен не полностью",
};

export const REFUSAL_REASONS: Record<string, string> = {
  ISSUE_WITH_THE_PRODUCT_WAS_NOT_CONFIRMED: "Недостаток не подтвердился",
  MECHANICAL_DAMAGE: "Механические повреждения",
  WARRANTY_PERIOD_HAS_EXPIRED: "Гарантия закончилась",
  CONFIGURATION_OR_PACKAGING_COMPROMISED: "Неполный комплект или повреждённая упаковка",
  PRODUCT_APPEARANCE_COMPROMISED: "Потерян товарный вид",
  WARRANTY_TERMS_VIOLATED: "Не соблюдены условия гарантии",
  DEVICE_ACTIVATED: "Устройство уже активировано",
};

/** A code that we don't know adds no words. */
export const reasonInWords = (reason: string, detail: string) =>
  [REASONS[reason], DETAILS[detail]].filter(Boolean).join(": ");
