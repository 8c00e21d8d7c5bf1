// The dealer's console: what each button and card asks of the casino.
import { byId, readJson } from "../dom.js";
import { follow } from "../feed.js";
import { gettext } from "../i18n.js";
import { Countdown } from "./countdown.js";
import { forgetHalfCard, onCard } from "./keypad.js";
import { Outbox } from "./outbox.js";
import { onSignOn, showSignOn } from "./sign-on.js";
import { onPressed } from "./taps.js";
import { showUnsent, takeLeftBehind } from "./unsent.js";
import { control, render, showNotice } from "./view.js";

let state = readJson("first-state");
let burning = false;
let offline = false;
/** Set when a card is refused. Later cards are then held back too, or each would take the refused card's place. */
let halt = null;
/** The id of the declined void that the dealer has read. */
let declineRead = null;

const outbox = new Outbox({ answered, refused, changed: show });
// Only the casino can say that betting has closed. On a silent link, this round may have given way to a new one.
const countdown = new Countdown(() => outbox.refresh());

function answered(next) {
  state = next;
  // The deadline closes betting by itself, even if the table runner has not recorded that.
  if (state.round?.dueAt && state.round.dueAt <= state.now) state.round.status = "closed";
  countdown.follow(state);
}

function show() {
  burning &&= Boolean(state.shoe?.canBurn);
  render(state, { burning, offline, declineRead, cardsEntered: cardsEntered() });
  showSignOn(state);
  showUnsent(outbox.waiting);
  byId("console").ariaBusy = outbox.isBusy;
}

const cardsOut = () => state.round?.steps.map(({ card }) => card) ?? [];

/** How many cards the round will hold once all that waits has been sent. */
function cardsEntered() {
  const latest = outbox.waiting.findLast(({ values }) => "place" in values);
  return latest ? latest.values.place + (latest.verb === "card") : cardsOut().length;
}

/** A request names the round on screen now, so that it cannot land in another. */
const ask = (verb, values = {}) => outbox.post(verb, { round: state.round?.id ?? "", ...values });

function refused(message, request, dropped) {
  const lost = dropped.map(({ values }) => values?.card).filter(Boolean);
  if (request.values?.card || lost.length) halt = { message, lost };
  // Keep asking for the burn card, or the dealer's second try would become Player's first card.
  if ([request, ...dropped].some(({ verb }) => verb === "burn")) burning = true;
  explain(halt ?? { message, lost });
}

function explain({ message, lost }) {
  showNotice("refusal", lost.length ? gettext("{refusal} Also not entered: {cards}.", { refusal: message, cards: lost.join(" ") }) : message);
}

function carryOn() {
  halt = null;
  showNotice("refusal", "");
}

function enter(card) {
  if (halt) {
    halt.lost.push(card);
    explain(halt);
  } else if (burning) {
    burning = false;
    ask("burn", { card });
  } else if (!state.round) showNotice("refusal", gettext("No round is in play."));
  else ask("card", { card, place: cardsEntered() });
}

/** Undo removes a half-entered or refused card if there is one, and otherwise the last card dealt. */
function undo() {
  const wasTypo = forgetHalfCard() || halt;
  carryOn();
  if (wasTypo || control("undo").disabled || outbox.recall("card")) return;
  ask("undo", { place: cardsEntered() - 1 });
}

onCard({
  typed: enter,
  tapped(card) {
    carryOn();
    enter(card);
  },
});

const startShoe = () => ask("new-shoe");
const actions = {
  open: () => ask("open"),
  close: () => ask("close"),
  confirm: () => ask("confirm", { cards: cardsOut().join(" ") }),
  newShoe: () => (state.shoe ? byId("shoe-dialog").showModal() : startShoe()),
  burn: () => (burning = !burning),
  cutCard: () => ask("cut-card", { called: !state.shoe.cutCardOut }),
  askVoid: () => byId("void-dialog").showModal(),
  withdraw: () => ask("withdraw", { approval: state.void.id }),
  readDecline: () => (declineRead = state.declined.id),
  carryOn,
};
for (const [name, action] of Object.entries(actions)) {
  onPressed(control(name), () => {
    carryOn();
    forgetHalfCard();
    if (name === "close") burning = false;
    action();
    show();
  });
}
onPressed(control("undo"), undo);

onSignOn(ask);
byId("choose-language").addEventListener("click", () => byId("language-dialog").showModal());
byId("shoe-dialog").addEventListener("submit", startShoe);
byId("void-dialog").addEventListener("submit", ({ target }) => {
  ask("void", { reason: byId("reason").value });
  target.reset();
});
for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

const press = (name) => () => control(name).click();
// None of these is a key that a scanner sends.
const SHORTCUTS = { f2: press("close"), escape: press("carryOn"), "ctrl+z": undo, "ctrl+enter": press("confirm") };
document.addEventListener("keydown", (event) => {
  const shortcut = SHORTCUTS[`${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key?.toLowerCase()}`];
  if (!shortcut || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (!event.repeat) shortcut();
});

document.addEventListener("connection", ({ detail: online }) => {
  if (offline !== online) return;
  offline = !online;
  show();
});

const leftBehind = takeLeftBehind(state.round).join(" ");
if (leftBehind) showNotice("refusal", gettext("Not sent before the console was left: {cards}. Check the table and enter them again.", { cards: leftBehind }));
// Asking after a loss is how the console learns that its login has expired.
follow({ changed: () => outbox.refresh() }, (connected) => connected || outbox.refresh());
answered(state);
show();
