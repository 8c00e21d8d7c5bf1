// Runs on every page of a launched login.
import { byId } from "../dom.js";
import { plain } from "../money.js";
import { isFramed, tellParent } from "./parent.js";

const { content: user, dataset: launch } = byId("launch");
let balanceTold = null;

function tellBalance(amount) {
  if (amount === balanceTold || !Number.isFinite(amount)) return;
  balanceTold = amount;
  tellParent("balance", { balance: (amount < 0 ? "-" : "") + plain(amount), currency: launch.currency });
}

function sayFarewell() {
  tellParent("left", { reason: launch.farewell, lobby_url: launch.lobbyUrl || null });
  if (!isFramed && launch.farewell === "left" && launch.lobbyUrl) location.replace(launch.lobbyUrl);
}

function followPlay() {
  tellParent("ready", { table: launch.table || null });
  tellBalance(Number(document.querySelector(".header-balance")?.dataset.amount));
  document.addEventListener("balance", ({ detail }) => tellBalance(detail));
  byId("leave")?.addEventListener("submit", () => tellParent("table_left", { table: launch.table || null }));
  document.querySelector("a[data-way-back]")?.addEventListener("click", (event) => {
    event.preventDefault();
    event.currentTarget.closest("form").requestSubmit();
  });

  // The pages of one site share a login, so a launch for someone else ends this page's.
  const pages = new BroadcastChannel("launch");
  pages.onmessage = ({ data }) => data !== user && location.reload();
  pages.postMessage(user);
}

/** Another site, such as a helpline's, may refuse to be framed. So do our own pages once the visit is over. */
function openLinksOutside() {
  for (const link of document.querySelectorAll("a[href]:not([target])")) {
    if (link.protocol.startsWith("http") && (link.origin !== location.origin || launch.farewell)) link.target = "_blank";
  }
}

if (isFramed) openLinksOutside();
if (launch.farewell === "no_cookies") tellParent("cookies_blocked");
else if (launch.farewell) sayFarewell();
else if (document.querySelector("meta[name=csrf-token]")) followPlay();
