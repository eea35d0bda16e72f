/** The parts of a panel beside the canvas. */
import { Title } from "@mantine/core";
import type { ReactNode, Ref } from "react";
import classes from "./Workbench.module.css";

export function Side({
  label,
  ...props
}: {
  label: string;
  ref?: Ref<HTMLElement>;
  children: ReactNode;
}) {
  return <aside className={classes.side} aria-label={label} {...props} />;
}

export function SideHeader({
  icon,
  title,
  children,
}: {
  icon?: ReactNode;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className={classes.sideHeader}>
      {icon}
      <Title order={2} size="h3" flex={1}>
        {title}
      </Title>
      {children}
    </div>
  );
}

/** The part that scrolls. It takes the focus so that it scrolls by keyboard when all else is disabled. */
export function SideBody(props: { ref?: Ref<HTMLDivElement>; children: ReactNode }) {
  return <div className={classes.sideBody} tabIndex={0} {...props} />;
}
