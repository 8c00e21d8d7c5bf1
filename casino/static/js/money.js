// Amounts are whole minor units here too. They are written as accounts/core/money.py writes them.
import { language } from "./i18n.js";

const { currencySymbol: symbol, currencyPlaces } = document.documentElement.dataset;
const places = Number(currencyPlaces);
const unit = 10 ** places;

// The browser lays the amount out. The symbol and the decimals are the casino's, so any currency will do here.
const layout = (minimumFractionDigits) =>
  new Intl.NumberFormat(language, { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol", minimumFractionDigits });
const [inFull, inWholes] = [layout(places), layout(0)];

function write(format, amount) {
  const parts = format.formatToParts(Math.abs(amount) / unit);
  return (amount < 0 ? "−" : "") + parts.map(({ type, value }) => (type === "currency" ? symbol : value)).join("");
}

export const plain = (amount) => (Math.abs(amount) / unit).toFixed(places);

export const display = (amount) => write(inFull, amount);

export const signed = (amount) => (amount > 0 ? "+" : "") + display(amount);

export const short = (amount) => write(amount % unit ? inFull : inWholes, amount);

// 25K in English, and 2.5万 in Chinese. A pile never reads as more than it is.
const compact = new Intl.NumberFormat(language, {
  notation: "compact",
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
  roundingMode: "trunc",
});

export const onChip = (amount) => compact.format(amount / unit);

export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

const MOST = 10 ** 12;
const ZEROS = { "": 0, 百: 2, 千: 3, k: 3, 万: 4, 萬: 4, m: 6, 亿: 8, 億: 8 };
const TYPED = /^(\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d*))? ?([百千k万萬m亿億]?)$/;
// Only what is of another width: NFKC alone would also turn 10² into 102.
const narrow = (text) => text.replace(/[\uff01-\uffe6]/g, (wide) => wide.normalize("NFKC")).replaceAll("。", ".").toLowerCase();

function withoutSymbol(text) {
  const whole = narrow(symbol);
  const own = [whole, whole.match(/\p{Sc}$/u)?.[0]].find((name) => name && text.startsWith(name)) ?? "";
  return text.slice(own.length).trim();
}

/** A typed amount, such as "US$1,000.00", "２５" or "1.5万", or null. What could mean two things is null, never a guess. */
export function parse(text) {
  const [, whole, fraction = "", scale] = TYPED.exec(withoutSymbol(narrow(text).trim())) ?? [];
  if (!whole && !fraction) return null;
  const zeros = ZEROS[scale] + places;
  if (/[1-9]/.test(fraction.slice(zeros))) return null;
  // Where no amount has three decimals, 1.000 may well mean a thousand.
  if (!scale && fraction.length === 3 && places < 3) return null;
  const amount = Number(whole.replaceAll(",", "") + fraction.slice(0, zeros).padEnd(zeros, "0"));
  return amount <= MOST ? amount : null;
}
