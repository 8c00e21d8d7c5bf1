// What the server fixed when it drew the page: spots, limits and chips.
import { readJson } from "../dom.js";

export const setup = readJson("setup");
