import { notifyOfMore } from "../table/notices.js";
import { setup } from "../table/setup.js";
import { Floor } from "./floor.js";
import "./picker.js";

document.addEventListener("click", ({ target }) => target.closest("[data-closes]")?.closest("dialog").close());
notifyOfMore("site", setup.messages);
if (setup.tiles.length) new Floor().start();
