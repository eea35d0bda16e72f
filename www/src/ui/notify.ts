import { notifications } from "@mantine/notifications";
import { describeFailure } from "./failure";
import { useCommonWords } from "./words";

const closeButtonProps = () => ({ "aria-label": useCommonWords.current().close });

let latest = "";

/** Good news takes the place of the last. Failures stay. */
export function notify(message: string) {
  notifications.hide(latest);
  latest = notifications.show({
    message,
    color: "teal",
    role: "status",
    closeButtonProps: closeButtonProps(),
  });
}

export function notifyFailure(error: unknown, title?: string) {
  notifications.show({
    ...describeFailure(error),
    ...(title && { title }),
    color: "red",
    autoClose: 10_000,
    closeButtonProps: closeButtonProps(),
  });
}
