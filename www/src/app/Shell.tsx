import { Avatar, Menu, Text, Tooltip, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Check, KeyRound, LogOut, UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { enter, signOut, useSession } from "../session/session";
import { Logo } from "./Logo";
import { Preferences } from "./Preferences";
import type { sections } from "./routes";
import classes from "./Shell.module.css";
import { useWords } from "./words";

interface Props {
  sections: typeof sections;
  folded: boolean;
  children: ReactNode;
}

export function Shell(props: Props) {
  const words = useWords();
  const [location] = useLocation();
  const folded = useMediaQuery("(max-width: 900px)") || props.folded;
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
        <Account folded={folded} />
      </nav>
      <main className={classes.main}>{props.children}</main>
    </div>
  );
}

function Account({ folded }: { folded: boolean }) {
  const words = useWords();
  const [, navigate] = useLocation();
  const { person, workspace, workspaces, setupNeeded } = useSession();
  const leave = useMutation({ mutationFn: signOut });

  function switchTo(id: string) {
    navigate("/");
    void enter({ workspace: id });
  }

  return (
    <Menu position="right-end" width={240}>
      <Menu.Target>
        <UnstyledButton className={classes.account}>
          <VisuallyHidden>{words.account}</VisuallyHidden>
          <Avatar name={person?.name} color="cyan" size={30}>
            {person ? undefined : <KeyRound />}
          </Avatar>
          {!folded && (
            <div>
              <Text size="sm" fw={550} truncate>
                {person?.name ?? words.apiKey}
              </Text>
              <Text size="xs" c="dimmed" truncate>
                {workspace.name}
              </Text>
            </div>
          )}
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {workspaces.length > 1 && (
          <>
            <Menu.Label>{words.workspaces}</Menu.Label>
            {workspaces.map(({ id, name }) => (
              <Menu.Item
                key={id}
                rightSection={id === workspace.id && <Check />}
                onClick={() => switchTo(id)}
              >
                {name}
              </Menu.Item>
            ))}
            <Menu.Divider />
          </>
        )}
        {setupNeeded && (
          <Menu.Item leftSection={<UserPlus />} onClick={() => navigate("/setup")}>
            {words.createAccount}
          </Menu.Item>
        )}
        <Menu.Item leftSection={<LogOut />} onClick={() => leave.mutate()}>
          {words.signOut}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
