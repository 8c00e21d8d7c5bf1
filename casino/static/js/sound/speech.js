// The browser's own speech, for a page in a language that has no clips.
import { language } from "../i18n.js";
import { preferences } from "../table/preferences.js";

const LANGUAGE_OF_CLIPS = "en";
const TURBO_RATE = 1.35;
/** An engine may never say that a line has ended, and the dealer would then be silent for good. */
export const LONGEST_SECONDS = 5;
/** These errors say nothing against the voice. */
const PASSING = ["canceled", "interrupted", "not-allowed", "audio-busy"];
// Browsers do not give a voice's gender, so it is told from the names that Apple, Google and Microsoft use.
const GENDERS = {
  female: /female|女|google|huihui|yaoyao|xiao|hsiao|hanhan|yating|tracy|hiu|ting-?ting|mei-?jia|sin-?ji|yu-?shu|lili|婷婷|美佳|善怡/i,
  male: /\bmale|男|kangkang|yun|zhiwei|danny|wanlung|li-?mu|binbin|eddy|reed|rocko|grandpa/i,
};

const engine = language === LANGUAGE_OF_CLIPS ? null : window.speechSynthesis;
const broken = new Set();

/** Android writes zh_CN_#Hans, and some engines call Mandarin cmn and Cantonese yue. */
function describe(tag) {
  const [first, ...rest] = tag.toLowerCase().split(/[-_#]+/);
  const has = (...parts) => parts.some((part) => rest.includes(part));
  const cantonese = first === "yue" || (first === "zh" && has("hk", "mo", "yue"));
  return {
    language: ["cmn", "yue"].includes(first) ? "zh" : first,
    traditional: !has("hans") && (cantonese || has("hant", "tw")),
    cantonese,
  };
}

/** Traditional Chinese is read out in Cantonese for a browser that is set to Hong Kong or Macau. */
function wanted() {
  const page = describe(language);
  const own = navigator.languages.map(describe).find((each) => each.language === page.language);
  return { ...page, cantonese: page.traditional && Boolean(own?.cantonese) };
}

/** The best voice for the page's language, if any. Voices load late, so ask afresh for each line. */
export function bestVoice() {
  const want = wanted();
  let [best, bestRank] = [null, ""];
  for (const voice of engine?.getVoices() ?? []) {
    const offer = describe(voice.lang);
    if (offer.language !== want.language || broken.has(voice.name)) continue;
    const gender = Object.keys(GENDERS).find((each) => GENDERS[each].test(voice.name));
    // Most important first. A voice that is not local waits for the network, and falls behind the cards.
    const merits = [
      offer.cantonese === want.cantonese,
      voice.localService,
      offer.traditional === want.traditional,
      gender === preferences.dealer,
      !gender,
    ];
    const rank = merits.map((merit) => (merit ? 1 : 0)).join("");
    if (rank > bestRank) [best, bestRank] = [voice, rank];
  }
  return best;
}

/** Returns a function that stops the line. `onEnd` is told whether the voice failed, which is then not used again. */
export function speak(words, voice, { onStart, onEnd }) {
  const utterance = new SpeechSynthesisUtterance(words);
  Object.assign(utterance, { voice, lang: voice.lang, rate: preferences.speed === "turbo" ? TURBO_RATE : 1 });
  const timer = setTimeout(() => end(false), LONGEST_SECONDS * 1000);
  let over = false;

  function stop() {
    if (over) return;
    over = true;
    clearTimeout(timer);
    engine.cancel();
  }

  function end(failed) {
    if (over) return;
    if (failed) broken.add(voice.name);
    stop();
    onEnd(failed);
  }

  utterance.onstart = () => over || onStart();
  utterance.onend = () => end(false);
  utterance.onerror = ({ error }) => end(!PASSING.includes(error));
  engine.speak(utterance);
  return stop;
}

// Asking starts the browser loading its voices.
engine?.getVoices();
