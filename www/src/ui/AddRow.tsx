import { Button } from "@mantine/core";
import { Plus } from "lucide-react";

/** The quiet button under a list of inputs. */
export function AddRow({ children, onClick }: { children: string; onClick: () => void }) {
  return (
    <Button
      className="adds"
      variant="subtle"
      size="compact-sm"
      fw={500}
      w="fit-content"
      px={4}
      leftSection={<Plus />}
      onClick={onClick}
    >
      {children}
    </Button>
  );
}
