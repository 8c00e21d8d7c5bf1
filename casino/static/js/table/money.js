export * from "../money.js";
