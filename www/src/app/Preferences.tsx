import { Menu, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { Check, Languages, Moon, Sun } from "lucide-react";
import { setLanguage, useLanguage } from "../i18n";
import { IconButton } from "../ui/IconButton";
import { useWords } from "./words";

const LANGUAGES = [
  ["es", "Español"],
  ["en", "English"],
] as const;

/** The language and theme buttons. */
export function Preferences() {
  const words = useWords();
  const current = useLanguage();
  const dark = useComputedColorScheme() === "dark";
  const { toggleColorScheme } = useMantineColorScheme();
  return (
    <>
      <Menu position="bottom-start">
        <Menu.Target>
          <IconButton icon={Languages} label={words.language} size="lg" />
        </Menu.Target>
        <Menu.Dropdown>
          {LANGUAGES.map(([language, name]) => (
            <Menu.Item
              key={language}
              lang={language}
              rightSection={language === current && <Check />}
              onClick={() => setLanguage(language)}
            >
              {name}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <IconButton
        icon={dark ? Sun : Moon}
        label={dark ? words.lightTheme : words.darkTheme}
        size="lg"
        onClick={toggleColorScheme}
      />
    </>
  );
}
