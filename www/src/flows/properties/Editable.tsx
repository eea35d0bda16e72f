import { Fieldset, Stack, type StackProps } from "@mantine/core";
import { useEditorState } from "../store";

/** Inputs that change the flow, and so are disabled for someone who may only read it. */
export function Editable(props: StackProps) {
  const readOnly = useEditorState((state) => state.readOnly);
  return (
    <Fieldset variant="unstyled" disabled={readOnly} m={0} miw={0} className="legible">
      <Stack {...props} />
    </Fieldset>
  );
}
