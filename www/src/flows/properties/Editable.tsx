import { Stack, type StackProps } from "@mantine/core";
import { useEditorState } from "../store";
import classes from "./Properties.module.css";

/** Inputs that change the flow, and so are disabled for someone who may only read it. */
export function Editable(props: StackProps) {
  return (
    <fieldset
      className={`legible ${classes.editable}`}
      disabled={useEditorState((state) => state.readOnly)}
    >
      <Stack {...props} />
    </fieldset>
  );
}
