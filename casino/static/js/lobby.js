import { byId } from "./dom.js";
import { follow } from "./feed.js";

const tables = (current) => current === byId("lobby").dataset.tables || location.reload();

follow({ tables }, (connected) => (byId("offline").hidden = connected));
