import { Button, Drawer, Fieldset, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode } from "react";
import { submitting } from "./form";
import { FailureAlert } from "./states";
import { useCommonWords } from "./words";

interface PanelProps {
  title: string;
  close: () => void;
  /** A stray click or key must not lose what was typed. */
  guarded?: boolean;
  children: ReactNode;
}

export const Panel = ({ title, close, guarded, children }: PanelProps) => (
  <Drawer
    opened
    position="right"
    size={640}
    title={title}
    onClose={close}
    closeOnClickOutside={!guarded}
    closeOnEscape={!guarded}
  >
    {children}
  </Drawer>
);

interface FormProps extends Omit<PanelProps, "guarded"> {
  writes: boolean;
  /** A field says what is wrong. */
  invalid?: boolean;
  save: () => Promise<unknown>;
}

/** A form in a side panel. Whoever may only read sees it with nothing to change. */
export function FormPanel({ title, writes, invalid, save, close, children }: FormProps) {
  const words = useCommonWords();
  const saving = useMutation({ mutationFn: save, onSuccess: close, meta: { inline: true } });
  return (
    <Panel title={title} close={close} guarded={writes}>
      <form onSubmit={submitting(saving.mutate)}>
        <Fields writes={writes}>{children}</Fields>
        {writes && (
          <Footer>
            <FailureAlert error={saving.error} />
            <Group justify="flex-end" gap="xs">
              <Button variant="default" onClick={close}>
                {words.cancel}
              </Button>
              <Button type="submit" disabled={invalid} loading={saving.isPending}>
                {words.save}
              </Button>
            </Group>
          </Footer>
        )}
      </form>
    </Panel>
  );
}

export const Fields = ({ writes, children }: { writes: boolean; children: ReactNode }) => (
  <Fieldset variant="unstyled" disabled={!writes} m={0} miw={0} className="legible">
    <Stack gap="md">{children}</Stack>
  </Fieldset>
);

/** A form's buttons, which stay in sight while it scrolls. */
export const Footer = ({ children }: { children: ReactNode }) => (
  <Stack
    gap="xs"
    pos="sticky"
    bottom={0}
    py="md"
    mt="md"
    bg="var(--surface)"
    style={{ zIndex: 2, borderTop: "1px solid var(--line)" }}
  >
    {children}
  </Stack>
);
