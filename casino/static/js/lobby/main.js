import { byId } from "../dom.js";
import { Tables } from "./tables.js";

new Tables(byId("lobby")).adopt();
