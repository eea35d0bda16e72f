import { Button, Stack } from "@mantine/core";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useWords } from "./words";

/** The fields that most nodes do without. They are in view from the start if any has a value. */
export function More({ values, children }: { values: unknown[]; children: ReactNode }) {
  const words = useWords();
  const used = values.some((value) => value !== undefined);
  const [opened, setOpened] = useState(used);
  if (opened || used) return <Stack>{children}</Stack>;
  return (
    <Button
      className="adds"
      variant="subtle"
      color="gray"
      size="compact-sm"
      fw={500}
      w="fit-content"
      px={4}
      rightSection={<ChevronDown />}
      onClick={() => setOpened(true)}
    >
      {words.more}
    </Button>
  );
}
