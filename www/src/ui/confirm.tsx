import { Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useCommonWords } from "./words";

interface Question {
  title: string;
  message: string;
  /** The confirming button's label; "Delete", in red, when absent. */
  action?: string;
  onConfirm: () => void;
}

export function confirm({ title, message, action, onConfirm }: Question) {
  const words = useCommonWords.current();
  modals.openConfirmModal({
    title,
    children: <Text size="sm">{message}</Text>,
    labels: { confirm: action ?? words.delete, cancel: words.cancel },
    confirmProps: action ? {} : { color: "red.9" },
    onConfirm,
  });
}
