import { Textarea } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { Check, Copy } from "lucide-react";
import { IconButton } from "./IconButton";
import { useCommonWords } from "./words";

/** Text to be pasted somewhere else. */
export function Copyable(props: { label: string; description?: string; value: string }) {
  const words = useCommonWords();
  const { copy, copied } = useClipboard();
  return (
    <Textarea
      {...props}
      readOnly
      autosize
      classNames={{ input: "code" }}
      onFocus={(event) => event.currentTarget.select()}
      rightSection={
        <IconButton
          icon={copied ? Check : Copy}
          label={copied ? words.copied : words.copy}
          onClick={() => copy(props.value)}
        />
      }
    />
  );
}
