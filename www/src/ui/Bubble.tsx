import type { ReactNode } from "react";
import classes from "./Bubble.module.css";

interface Props {
  /** `own` is the side that the user types for, drawn on the right. */
  side: "own" | "other";
  children: ReactNode;
}

/** A chat message, in a column laid out with flex. */
export const Bubble = ({ side, children }: Props) => (
  <div className={classes.bubble} data-side={side}>
    {children}
  </div>
);
