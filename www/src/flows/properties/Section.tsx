import { Input, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useError, useField } from "../fields/field";

interface Props {
  field: string;
  description?: string;
  children: ReactNode;
}

/** One field of the file that takes several inputs. */
export function Section({ field, description, children }: Props) {
  const { label, wrapperProps } = useField(field);
  const error = useError(field, { inside: false });
  return (
    <Input.Wrapper
      role="group"
      aria-label={label}
      labelElement="div"
      {...{ label, description, error }}
      {...wrapperProps}
    >
      <Stack gap="xs" my={5}>
        {children}
      </Stack>
    </Input.Wrapper>
  );
}
