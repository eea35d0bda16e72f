import { ActionIcon, type ActionIconProps, type ElementProps, Tooltip } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { Ref } from "react";

interface Props extends ActionIconProps, ElementProps<"button", keyof ActionIconProps> {
  icon: LucideIcon;
  label: string;
  ref?: Ref<HTMLButtonElement>;
}

/** An icon that names itself, to the eye with a tooltip and to screen readers. */
export function IconButton({ icon: Icon, label, ...props }: Props) {
  return (
    <Tooltip label={label}>
      <ActionIcon variant="subtle" color="gray" aria-label={label} {...props}>
        <Icon />
      </ActionIcon>
    </Tooltip>
  );
}
