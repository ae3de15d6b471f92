/** These wish joy of a purchase, which a buyer who refused or returned it doesn't have. */
const IF_KEPT = { five: "Пусть покупка вас радует.", four: "Надеемся, покупка вас порадует." };

/** A rating says nothing about the product, so these name no property, cause or remedy. */
const WORDING = {
  five: {
    thanks: [
      "Спасибо за высокую оценку!",
      "Благодарим за пять звёзд!",
      "Большое спасибо за отличную оценку!",
      "Спасибо, что нашли время оценить покупку!",
      "Благодарим за ваш выбор и высшую оценку!",
      "Спасибо за доверие и пятёрку!",
      "Очень приятно получить от вас такую оценку!",
    ],
    closing: [
      "Будем рады видеть вас снова.",
      IF_KEPT.five,
      "Желаем приятных покупок.",
      "Нам очень приятно.",
      "Хорошего вам дня и отличного настроения.",
      "Заглядывайте к нам ещё.",
    ],
  },
  four: {
    thanks: [
      "Спасибо за хорошую оценку!",
      "Благодарим за четыре звезды!",
      "Спасибо, что оценили покупку!",
      "Благодарим за ваш выбор и оценку!",
      "Спасибо, что нашли время поставить оценку!",
    ],
    closing: ["Ваше мнение важно для нас.", "Будем рады видеть вас снова.", IF_KEPT.four, "Желаем удачных покупок."],
  },
  three: {
    thanks: [
      "Спасибо за оценку.",
      "Благодарим, что оценили покупку.",
      "Спасибо, что нашли время поставить оценку.",
      "Благодарим за обратную связь.",
      "Спасибо за ваше мнение.",
    ],
    closing: [
      "Жаль, что покупка понравилась не во всём.",
      "Сожалеем, что впечатление осталось неоднозначным.",
      "Нам жаль, если что-то вас огорчило.",
      "Жаль, что товар оправдал не все ожидания.",
    ],
  },
  low: {
    thanks: [
      "Нам очень жаль, что покупка вас разочаровала.",
      "Сожалеем, что товар не оправдал ожиданий.",
      "Жаль, что покупка вас не порадовала.",
      "Нам жаль, что у вас осталось плохое впечатление.",
      "Очень сожалеем, что вы остались недовольны.",
    ],
    closing: [
      "Спасибо, что поставили оценку.",
      "Ваше мнение важно для нас.",
      "Благодарим за обратную связь.",
      "Примите наши извинения.",
    ],
  },
};

export function templateParts(rating: number) {
  return [WORDING.low, WORDING.low, WORDING.three, WORDING.four][rating - 1] ?? WORDING.five;
}

export function assumesItemKept(text: string): boolean {
  return Object.values(IF_KEPT).some((wish) => text.includes(wish));
}

/** The reply to a rating with no text. Consecutive variants share no sentence. */
export function ratingTemplate(rating: number, name: string | null, variant: number): string {
  const { thanks, closing } = templateParts(rating);
  const greeting = name ? `Здравствуйте, ${name}!` : "Здравствуйте!";
  // The two lists have coprime lengths, so one counter walks through every pair.
  return `${greeting} ${thanks[variant % thanks.length]} ${closing[variant % closing.length]}`;
}
