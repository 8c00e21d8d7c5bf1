import "../sound/index.js";
import "./fairness.js";
import { notifyOfMore } from "./notices.js";
import "./panels.js";
import { PrivateSeat } from "./private.js";
import { setup } from "./setup.js";
import { SharedSeat } from "./shared.js";

notifyOfMore("site", setup.messages);
new (setup.mode === "private" ? PrivateSeat : SharedSeat)().start();
