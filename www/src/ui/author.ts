import { useCommonWords } from "./words";

/** Who made a change. The server names the holder of its own key after the variable that sets it. */
export const author = (name: string) =>
  name === "CAUCE_API_KEY" ? useCommonWords.current().operator : name;
