import { TextInput } from "@mantine/core";
import { useWords } from "./words";

export function NewPassword() {
  const words = useWords();
  return (
    <TextInput
      name="password"
      type="password"
      label={words.password}
      description={words.newPasswordHelp}
      autoComplete="new-password"
      minLength={10}
      required
      withAsterisk={false}
    />
  );
}
