// Text in the page's language, from Django's JavaScript catalogue. An English page has no catalogue.
//
// Give these functions a literal whole sentence, with a {gap} for each value, so that it can be collected.

export const language = document.documentElement.lang;

const fill = (text, values) => (values ? text.replace(/\{(\w+)\}/g, (_, gap) => values[gap]) : text);

export const gettext = (text, values) => fill(window.django?.gettext(text) ?? text, values);

/** `context` tells apart two meanings of the same English. */
export const pgettext = (context, text, values) => fill(window.django?.pgettext(context, text) ?? text, values);

/** The number also fills the gap {count}. */
export function ngettext(one, many, count, values) {
  return fill(window.django?.ngettext(one, many, count) ?? (count === 1 ? one : many), { count, ...values });
}
