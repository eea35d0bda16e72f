import { Button, Group, Modal, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { submitting } from "./form";
import { FailureAlert } from "./states";
import { useCommonWords } from "./words";

interface Props<Result> {
  title: string;
  action: string;
  submit: () => Promise<Result>;
  /** What takes the form's place once it is sent. Without it the dialog closes. */
  shows?: (result: Result) => ReactNode;
  close: () => void;
  children: ReactNode;
}

/** A short form in a dialog. */
export function Dialog<Result>({ title, action, submit, shows, close, children }: Props<Result>) {
  const words = useCommonWords();
  const sending = useMutation({
    mutationFn: submit,
    onSuccess: () => shows ?? close(),
    meta: { inline: true },
  });
  return (
    <Modal opened size={560} title={title} onClose={close} closeOnClickOutside={false}>
      {sending.isSuccess && shows ? (
        <Stack>
          {shows(sending.data)}
          <Button ml="auto" onClick={close}>
            {words.done}
          </Button>
        </Stack>
      ) : (
        <form onSubmit={submitting(sending.mutate)}>
          <Stack>
            {children}
            <FailureAlert error={sending.error} />
            <Group justify="flex-end" gap="xs">
              <Button variant="default" onClick={close}>
                {words.cancel}
              </Button>
              <Button type="submit" loading={sending.isPending}>
                {action}
              </Button>
            </Group>
          </Stack>
        </form>
      )}
    </Modal>
  );
}
