import { Group, Select } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { useSession } from "../session/session";
import { randomBytes, randomId } from "../ui/bytes";
import { Copyable } from "../ui/Copyable";
import { Dialog } from "../ui/Dialog";
import { type Field, Text } from "../ui/form";
import { IconButton } from "../ui/IconButton";
import { freeId } from "../ui/ids";
import { useCommonWords } from "../ui/words";
import { useWords } from "./words";

const loadSecrets = () => api.all("/v1/secrets");

export const useSecrets = () => useQuery({ queryKey: ["secrets"], queryFn: loadSecrets });

/** How a file names a secret. */
export const marker = (name: string) => `{{secrets.${name}}}`;

const GENERATORS = {
  token: randomId,
  webhook: () => `whsec_${btoa(String.fromCharCode(...randomBytes(32)))}`,
};

export function SecretValue(value: Field<string>) {
  const words = useWords();
  return (
    <Text
      required
      data-autofocus
      type="password"
      autoComplete="new-password"
      label={words.value}
      description={words.valueHelp}
      {...value}
    />
  );
}

interface NewProps {
  /** What its suggested name is made from. */
  name?: string;
  /** For a secret that is made up here and given to the other side. */
  generated?: keyof typeof GENERATORS;
  onCreate?: (marker: string) => void;
}

export function NewSecret({ generated, onCreate, close, ...props }: NewProps & { close(): void }) {
  const words = useWords();
  const common = useCommonWords();
  const taken = useSecrets().data?.map(({ id }) => id) ?? [];
  const suggested = props.name?.replace(/(?<=[a-z])(?=[A-Z])|\W/g, "_").toUpperCase();
  const [name, setName] = useState(suggested ? freeId(suggested, taken) : "");
  const [value, setValue] = useState(generated && GENERATORS[generated]);

  async function create() {
    if ((await loadSecrets()).some(({ id }) => id === name)) throw new Error(words.secretTaken);
    await api.put("/v1/secrets/{secret}", { secret: name, body: { value: value?.trim() ?? "" } });
    onCreate?.(marker(name));
  }

  return (
    <Dialog title={words.newSecret} action={common.create} submit={create} close={close}>
      <Text
        required
        data-autofocus={!suggested || undefined}
        label={common.name}
        description={words.secretNameHelp}
        value={name}
        onChange={(typed = "") => setName(typed.replace(/[^\w-]/g, "_"))}
      />
      {generated ? (
        <Copyable label={words.value} description={words.generatedHelp} value={value ?? ""} />
      ) : (
        <SecretValue value={value} onChange={setValue} />
      )}
    </Dialog>
  );
}

export function NewSecretButton(props: NewProps) {
  const words = useWords();
  const [open, setOpen] = useState(false);
  if (!useSession().can("write")) return null;
  return (
    <>
      <IconButton
        icon={KeyRound}
        label={words.newSecret}
        variant="default"
        size={36}
        onClick={() => setOpen(true)}
      />
      {open && <NewSecret {...props} close={() => setOpen(false)} />}
    </>
  );
}

interface Props extends Field<string>, Omit<NewProps, "onCreate"> {
  label: string;
  description?: string;
  required?: boolean;
}

/** Chooses a secret or creates one. Its value is the secret's marker. */
export function SecretField({ value, onChange, name, generated, ...text }: Props) {
  const words = useWords();
  const known = useSecrets().data?.map(({ id }) => ({ value: marker(id), label: id })) ?? [];
  // A file written by hand may hold the value itself, which is kept but not shown.
  const other = value && !known.some((secret) => secret.value === value);
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      <Select
        {...text}
        searchable
        flex={1}
        allowDeselect={!text.required}
        placeholder={words.chooseSecret}
        nothingFoundMessage={words.secrets.none}
        data={other ? [...known, { value, label: "••••••••" }] : known}
        value={value || null}
        onChange={(marker) => onChange(marker ?? undefined)}
      />
      <NewSecretButton name={name} generated={generated} onCreate={onChange} />
    </Group>
  );
}
