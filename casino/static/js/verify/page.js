// The Verify page. Every tick, card and total on it is worked out here, not sent by the server.
import { byId, element, readJson } from "../dom.js";
import { gettext, ngettext, pgettext } from "../i18n.js";
import { check } from "./check.js";

const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };
const NAMES = { player: pgettext("game", "Player"), banker: pgettext("game", "Banker") };
const OUTCOMES = { player: gettext("Player wins"), banker: gettext("Banker wins"), tie: pgettext("game", "Tie") };
const SHORT_COMMITMENT = 8;
const played = new Set(readJson("played"));

const face = (card) => card[0].replace("T", "10") + SUITS[card[1]];

function tick(problem, ...content) {
  const mark = element("span", "tick", problem ? "✗" : "✓");
  mark.setAttribute("role", "img");
  mark.setAttribute("aria-label", problem ? pgettext("verify", "Failed") : pgettext("verify", "Passed"));
  return element("li", problem ? "failed" : "passed", mark, ...content);
}

function checkLine(name, { problem }, whenPassed) {
  return tick(problem, element("p", "", element("strong", "", `${name} `), problem || whenPassed));
}

function hand(dealt, side) {
  const cards = dealt[side].map((card) => element("span", `small-card suit-${card[1]}`, face(card)));
  return element("p", "checked-hand", element("span", `side-${side}`, `${NAMES[side]} ${dealt.totals[side]}`), ...cards);
}

/** A coup that the record leaves out has no round's id. */
const nameOf = ({ id, number }) =>
  id === undefined ? gettext("coup {number}", { number }) : gettext("round {id} (coup {number})", { id, number });

function roundLine({ id, number, status, dealt, problem }) {
  const coup = gettext("Coup {number}", { number });
  const name = element(played.has(id) ? "a" : "span", "", id === undefined ? coup : gettext("Round {id}", { id }));
  if (played.has(id)) name.href = byId("checked-rounds").dataset.replayUrl.replace("/0/", `/${id}/`);
  const parts = [element("p", "checked-name", name)];
  if (dealt) {
    const outcome = status === "void" ? pgettext("outcome", "Void") : OUTCOMES[dealt.winner];
    const cards = gettext("cards {first}–{last}", { first: dealt.position + 1, last: dealt.end });
    parts[0].append(element("small", "", [...(id === undefined ? [] : [coup]), outcome, cards].join(" · ")));
    parts.push(element("div", "checked-hands", hand(dealt, "player"), hand(dealt, "banker")));
  }
  if (problem) parts.push(element("p", "problem", problem));
  return tick(problem, ...parts);
}

function showVerdict(passed, text) {
  byId("verdict").className = `verdict ${passed ? "passed" : "failed"}`;
  byId("verdict").replaceChildren(element("strong", "", passed ? gettext("Verified.") : gettext("Not verified.")), " ", text);
}

/** Returns the first thing wrong, if any. */
function show({ commitment, burn, shoe, rounds, endedEarly }) {
  const wrong = rounds.filter(({ problem }) => problem);
  const wrongRounds = wrong.length
    ? ngettext("{count} round failed, starting with {first}.", "{count} rounds failed, starting with {first}.", wrong.length, { first: nameOf(wrong[0]) })
    : "";
  const burnt = burn.card
    ? gettext("{card} was turned up, and {more} more burnt.", { card: face(burn.card), more: burn.burnt - 1 })
    : gettext("There was none.");
  const used = endedEarly
    ? gettext("{used}, with none skipped. The shoe was ended before its last round.", shoe)
    : gettext("{used}, with none skipped.", shoe);
  byId("checks").replaceChildren(
    checkLine(gettext("Commitment."), commitment, gettext("It is the SHA-256 of the seed.")),
    checkLine(gettext("Burn."), burn, burnt),
    checkLine(gettext("Rounds."), { problem: wrongRounds }, gettext("Each took the next cards, by the drawing rules, and has the right winner.")),
    checkLine(gettext("Cards used."), shoe, used),
  );
  byId("checked-rounds").replaceChildren(...rounds.map(roundLine));
  return commitment.problem ? gettext("The seed does not match the commitment.") : wrongRounds || burn.problem || shoe.problem;
}

/** A class and a sentence. The digest is the one worked out from the seed. */
function comparison(typed, digest) {
  const noted = typed.toLowerCase().replace(/[\s.…]/g, "");
  if (!noted) return ["", ""];
  if (!/^[0-9a-f]+$/.test(noted)) return ["", gettext("A commitment has only the digits 0–9 and the letters a–f.")];
  if (!digest.startsWith(noted)) return ["failed", gettext("That is not the commitment of this seed.")];
  if (noted === digest) return ["passed", gettext("It matches: this is the seed that the house committed to.")];
  if (noted.length < SHORT_COMMITMENT) return ["", ""];
  return ["", gettext("These {count} characters match. Only all 64 are proof.", { count: noted.length })];
}

async function start() {
  const result = await check(readJson("proof"));
  const [noted, answer] = [byId("noted"), byId("noted-answer")];
  const fault = show(result);
  const checked = ngettext(
    "Your browser redid the shuffle and checked {count} round.",
    "Your browser redid the shuffle and checked {count} rounds.",
    result.rounds.length,
  );
  function conclude() {
    [answer.className, answer.textContent] = comparison(noted.value, result.commitment.digest);
    const problem = fault || (answer.className === "failed" ? gettext("The commitment you noted is a different one.") : "");
    showVerdict(!problem, problem || checked);
  }
  noted.addEventListener("input", conclude);
  conclude();
}

start().catch(() => showVerdict(false, gettext("The check could not run here. Download the proof file to check it elsewhere.")));
