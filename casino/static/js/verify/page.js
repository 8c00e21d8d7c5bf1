// The Verify page. Every tick, card and total on it is worked out here, not sent by the server.
import { byId, element, readJson } from "../dom.js";
import { check } from "./check.js";

const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };
const NAMES = { player: "Player", banker: "Banker", tie: "Tie" };
const SHORT_COMMITMENT = 8;
const played = new Set(readJson("played"));

const face = (card) => card[0].replace("T", "10") + SUITS[card[1]];
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function tick(problem, ...content) {
  const mark = element("span", "tick", problem ? "✗" : "✓");
  mark.setAttribute("role", "img");
  mark.setAttribute("aria-label", problem ? "Failed" : "Passed");
  return element("li", problem ? "failed" : "passed", mark, ...content);
}

function checkLine(name, { problem }, whenPassed) {
  return tick(problem, element("p", "", element("strong", "", `${name}. `), problem || whenPassed));
}

function hand(dealt, side) {
  const cards = dealt[side].map((card) => element("span", `small-card suit-${card[1]}`, face(card)));
  return element("p", "checked-hand", element("span", `side-${side}`, `${NAMES[side]} ${dealt.totals[side]}`), ...cards);
}

/** A coup that the record leaves out has no round's id. */
const nameOf = ({ id, number }) => (id === undefined ? `coup ${number}` : `round ${id} (coup ${number})`);

function roundLine({ id, number, status, dealt, problem }) {
  const name = element(played.has(id) ? "a" : "span", "", id === undefined ? `Coup ${number}` : `Round ${id}`);
  if (played.has(id)) name.href = byId("checked-rounds").dataset.replayUrl.replace("/0/", `/${id}/`);
  const parts = [element("p", "checked-name", name)];
  if (dealt) {
    const outcome = status === "void" ? "Void" : dealt.winner === "tie" ? "Tie" : `${NAMES[dealt.winner]} wins`;
    parts[0].append(element("small", "", `${id === undefined ? "" : `Coup ${number} · `}${outcome} · cards ${dealt.position + 1}–${dealt.end}`));
    parts.push(element("div", "checked-hands", hand(dealt, "player"), hand(dealt, "banker")));
  }
  if (problem) parts.push(element("p", "problem", problem));
  return tick(problem, ...parts);
}

function showVerdict(passed, text) {
  byId("verdict").className = `verdict ${passed ? "passed" : "failed"}`;
  byId("verdict").replaceChildren(element("strong", "", passed ? "Verified. " : "Not verified. "), text);
}

/** Returns the first thing wrong, if any. */
function show({ commitment, burn, shoe, rounds, endedEarly }) {
  const wrong = rounds.filter(({ problem }) => problem);
  const wrongRounds = wrong.length ? `${count(wrong.length, "round")} failed, starting with ${nameOf(wrong[0])}.` : "";
  byId("checks").replaceChildren(
    checkLine("Commitment", commitment, "It is the SHA-256 of the seed."),
    checkLine("Burn", burn, burn.card ? `${face(burn.card)} was turned up, and ${burn.burnt - 1} more burnt.` : "There was none."),
    checkLine("Rounds", { problem: wrongRounds }, "Each took the next cards, by the drawing rules, and has the right winner."),
    checkLine("Cards used", shoe, `${shoe.used}, with none skipped.${endedEarly ? " The shoe was ended before its last round." : ""}`),
  );
  byId("checked-rounds").replaceChildren(...rounds.map(roundLine));
  return commitment.problem ? "The seed does not match the commitment." : wrongRounds || burn.problem || shoe.problem;
}

/** A class and a sentence. The digest is the one worked out from the seed. */
function comparison(typed, digest) {
  const noted = typed.toLowerCase().replace(/[\s.…]/g, "");
  if (!noted) return ["", ""];
  if (!/^[0-9a-f]+$/.test(noted)) return ["", "A commitment has only the digits 0–9 and the letters a–f."];
  if (!digest.startsWith(noted)) return ["failed", "That is not the commitment of this seed."];
  if (noted === digest) return ["passed", "It matches: this is the seed that the house committed to."];
  if (noted.length < SHORT_COMMITMENT) return ["", ""];
  return ["", `These ${noted.length} characters match. Only all 64 are proof.`];
}

async function start() {
  const result = await check(readJson("proof"));
  const [noted, answer] = [byId("noted"), byId("noted-answer")];
  const fault = show(result);
  function conclude() {
    [answer.className, answer.textContent] = comparison(noted.value, result.commitment.digest);
    const problem = fault || (answer.className === "failed" ? "The commitment you noted is a different one." : "");
    showVerdict(!problem, problem || `Your browser redid the shuffle and checked ${count(result.rounds.length, "round")}.`);
  }
  noted.addEventListener("input", conclude);
  conclude();
}

start().catch(() => showVerdict(false, "The check could not run here. Download the proof file to check it elsewhere."));
