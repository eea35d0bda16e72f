import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { confirm } from "./confirm";
import { IconButton } from "./IconButton";
import { useCommonWords } from "./words";

interface Props {
  name: string;
  /** What will be lost. */
  message?: string;
  disabled?: boolean;
  remove: () => Promise<unknown>;
}

export function DeleteButton({ name, message, disabled, remove }: Props) {
  const words = useCommonWords();
  const { mutate, isPending } = useMutation({ mutationFn: remove });
  const title = words.deleteNamed(name);
  return (
    <IconButton
      icon={Trash2}
      label={title}
      disabled={disabled}
      loading={isPending}
      onClick={() => confirm({ title, message: message ?? words.noUndo, onConfirm: mutate })}
    />
  );
}
