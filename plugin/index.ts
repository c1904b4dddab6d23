// opencode loads a plugin folder through its index.
export { default } from "./nina-plugin.ts";
