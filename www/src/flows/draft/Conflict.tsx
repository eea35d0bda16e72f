import { Button, Group, Modal, Stack, Text, Title } from "@mantine/core";
import { useStore } from "zustand";
import { Difference } from "../history/Difference";
import { clashes, combine, difference } from "../model/difference";
import { useEditorState } from "../store";
import type { Draft } from "./draft";
import type { Revision } from "./kept";
import { useWords } from "./words";

interface Props {
  draft: Draft;
  theirs: Revision;
  who: string;
  close: () => void;
}

export function Conflict({ draft, theirs, who, close }: Props) {
  const words = useWords();
  const base = useStore(draft.store, ({ base }) => base.flow);
  const mine = useEditorState(({ flow }) => flow);
  const clashing = clashes(base, mine, theirs.flow);
  const apart = difference(base, theirs.flow).filter(
    ({ part, name }) => !clashing.some((clash) => clash.part === part && clash.name === name),
  );

  const settle = (flow: typeof mine) => () => {
    draft.rebase(theirs, flow);
    close();
  };

  return (
    <Modal opened onClose={close} title={words.conflict} size={680}>
      <Stack gap="sm">
        <Text size="sm">{words.conflictHelp(who)}</Text>
        {clashing.length > 0 && (
          <>
            <div>
              <Title order={3}>{words.clashes}</Title>
              <div className="detail">{words.clashesHelp}</div>
            </div>
            <Difference changes={clashing} />
          </>
        )}
        {(apart.length > 0 || clashing.length === 0) && (
          <>
            <Title order={3}>{words.theirChanges}</Title>
            <Difference changes={apart} />
          </>
        )}
        <Group justify="flex-end" gap="xs" mt="xs">
          {clashing.length > 0 ? (
            <Button variant="default" onClick={settle(combine(base, theirs.flow, mine))}>
              {words.combineWithTheirs}
            </Button>
          ) : (
            <Button variant="default" onClick={settle(theirs.flow)}>
              {words.takeTheirs}
            </Button>
          )}
          <Button onClick={settle(combine(base, mine, theirs.flow))}>
            {clashing.length > 0 ? words.combineWithMine : words.combine}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
