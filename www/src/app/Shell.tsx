import { Tooltip } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { AccountMenu } from "./AccountMenu";
import { Logo } from "./Logo";
import { Preferences } from "./Preferences";
import type { sections } from "./routes";
import classes from "./Shell.module.css";
import { useWords } from "./words";

interface Props {
  sections: typeof sections;
  /** The width of window from which the sidebar shows its names. */
  roomy: number;
  children: ReactNode;
}

export function Shell(props: Props) {
  const words = useWords();
  const [location] = useLocation();
  const folded = useMediaQuery(`(width < ${props.roomy}px)`, undefined, {
    getInitialValueInEffect: false,
  });
  return (
    <div className={classes.shell} data-folded={folded || undefined}>
      <nav className={classes.sidebar} aria-label={words.navigation}>
        <div className={classes.logo}>
          <Logo named={!folded} />
        </div>
        {props.sections.map(({ id, icon: Icon }) => (
          <Tooltip key={id} label={words.sections[id]} position="right" disabled={!folded}>
            <Link
              href={`/${id}`}
              className={classes.link}
              aria-label={words.sections[id]}
              aria-current={location.split("/")[1] === id ? "page" : undefined}
            >
              <Icon />
              {!folded && words.sections[id]}
            </Link>
          </Tooltip>
        ))}
        <div className={classes.preferences}>
          <Preferences />
        </div>
        <AccountMenu folded={folded} />
      </nav>
      <main className={classes.main}>{props.children}</main>
    </div>
  );
}
