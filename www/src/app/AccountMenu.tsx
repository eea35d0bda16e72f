import { Avatar, Menu, Text, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Check, KeyRound, LogOut, Plus, UserPlus } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useLocation } from "wouter";
import { enter, signOut, useSession } from "../session/session";
import classes from "./Shell.module.css";
import { useWords } from "./words";

const NewWorkspace = lazy(() => import("./NewWorkspace"));

export function AccountMenu({ folded }: { folded: boolean }) {
  const words = useWords();
  const [, navigate] = useLocation();
  const { person, workspace, workspaces, setupNeeded, runsServer } = useSession();
  const [creating, setCreating] = useState(false);
  const leave = useMutation({ mutationFn: signOut });

  function switchTo(id: string) {
    navigate("/");
    void enter({ workspace: id });
  }

  return (
    <>
      <Menu position="right-end" width={260}>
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
          {runsServer && (
            <Menu.Item leftSection={<Plus />} onClick={() => setCreating(true)}>
              {words.newWorkspace}
            </Menu.Item>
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
      <Suspense>
        {creating && <NewWorkspace enter={switchTo} close={() => setCreating(false)} />}
      </Suspense>
    </>
  );
}
