import { Select, type SelectProps } from "@mantine/core";
import { useState } from "react";
import { asName } from "../model/variables";
import { useWords } from "./words";

export interface Choice {
  value: string;
  /** Shown under it in the list. */
  detail?: string | null;
}

interface Props extends Omit<SelectProps, "data" | "value" | "onChange"> {
  choices: Choice[];
  value: string | null | undefined;
  onChange: (value: string | undefined) => void;
  /** Lets the user type a name that is not on the list, and says what choosing it will do. */
  other?: (name: string) => string;
  /** How typed text becomes a name. */
  toName?: (text: string) => string;
}

/** Chooses one name. A name that the file holds is shown even when it is no longer a choice. */
export function Picker({ choices, value, onChange, other, toName = asName, ...props }: Props) {
  const words = useWords();
  const [search, setSearch] = useState("");
  const known = [...new Set([...choices.map((choice) => choice.value), ...(value ? [value] : [])])];
  const typed = toName(search);
  const offered = other && typed && !known.includes(typed) ? typed : undefined;
  const matching =
    search === value
      ? known
      : known.filter((name) => name.toLowerCase().includes(typed.toLowerCase()));

  return (
    <Select
      searchable
      selectFirstOptionOnChange
      placeholder={words.choose}
      nothingFoundMessage={other ? words.nothingYet : words.nothingFound}
      data={offered ? [...known, offered] : known}
      filter={() =>
        (offered ? [...matching, offered] : matching).map((name) => ({ value: name, label: name }))
      }
      renderOption={({ option }) => (
        <div>
          {option.value === offered ? other?.(offered) : option.value}
          <div className="detail">
            {choices.find((choice) => choice.value === option.value)?.detail}
          </div>
        </div>
      )}
      searchValue={search}
      onSearchChange={setSearch}
      value={value || null}
      onChange={(chosen) => onChange(chosen ?? undefined)}
      onDropdownClose={() => !value && setSearch("")}
      {...props}
    />
  );
}
