import { Button, Modal, Stack, Text } from "@mantine/core";
import { useLocation } from "wouter";
import type { Schemas } from "../../api/client";
import { sentence } from "../../ui/sentence";
import classes from "./Insight.module.css";
import { useWords } from "./words";

/** What a Typebot import left out, which is shown once before the flow opens. */
export function Imported({ flow, unconverted }: Schemas["TypebotImported"]) {
  const words = useWords();
  const [, navigate] = useLocation();
  const open = () => navigate(`/flows/${flow.id}`);
  return (
    <Modal opened size={560} title={words.imported} withCloseButton={false} onClose={open}>
      <Stack>
        <Text size="sm">{unconverted.length > 0 ? words.unconverted : words.allConverted}</Text>
        <ul className={classes.list}>
          {unconverted.map(({ group, type, node, message }, index) => (
            <li key={index}>
              <b>{[group, type].filter(Boolean).join(" · ")}</b> {node && <code>{node}</code>}
              <br />
              {sentence(message)}
            </li>
          ))}
        </ul>
        <Button ml="auto" onClick={open}>
          {words.openFlow}
        </Button>
      </Stack>
    </Modal>
  );
}
