import { Table } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { BookOpenText } from "lucide-react";
import { useState } from "react";
import type { Agent } from "../agents/agent";
import { LinkCell, linkNew } from "../agents/links";
import { api } from "../api/client";
import { useSession } from "../session/session";
import { AddButton, ButtonsCell, Collection, NameCell } from "../ui/Collection";
import { type Stored, useDraft } from "../ui/draft";
import { DraftPanel } from "../ui/DraftForm";
import { fieldsOf, FormPanel, LongText, Text } from "../ui/form";
import { freeId, slug } from "../ui/ids";
import { useCommonWords } from "../ui/words";
import { ChangedCell, DeleteResource } from "./parts";
import { useWords } from "./words";

const skillFile = (skill: string): Stored<{ text?: string }> => ({
  key: ["skill", skill],
  async read() {
    const { text, etag } = await api.read("/v1/skills/{skill}", { skill });
    return { value: { text }, etag };
  },
  write: ({ text = "" }, etag) =>
    api.write("/v1/skills/{skill}", { skill, content: text, type: "text/markdown", etag }),
});

function NewSkill({ agent, taken, close }: { agent?: Agent; taken: string[]; close: () => void }) {
  const words = useWords();
  const [value, onChange] = useState<Partial<Record<"name" | "when" | "steps", string>>>();
  const field = fieldsOf({ value, onChange });

  async function save() {
    const { name = "", when = "", steps = "" } = value ?? {};
    const id = freeId(slug(name) || "skill", taken, "-");
    await skillFile(id).write({ text: `# ${name}\n\n${when}\n\n${steps}\n` }, null);
    await linkNew(agent, "skills", id);
  }

  return (
    <FormPanel writes title={words.newSkill} save={save} close={close}>
      <Text required data-autofocus label={words.skillName} {...field("name")} />
      <Text required label={words.skillWhen} {...field("when")} />
      <LongText required label={words.skillSteps} minRows={12} {...field("steps")} />
    </FormPanel>
  );
}

function SkillForm({ id, name, close }: { id: string; name: string; close: () => void }) {
  const words = useWords();
  const draft = useDraft(skillFile(id), close);
  const writes = useSession().can("write");
  return (
    <DraftPanel title={name} labels={{ text: words.skillText }} {...{ draft, writes, close }}>
      <LongText
        required
        label={words.skillText}
        description={words.skillTextHelp}
        minRows={16}
        {...fieldsOf(draft)("text")}
      />
    </DraftPanel>
  );
}

export function Skills({ agent }: { agent?: Agent }) {
  const words = useWords();
  const common = useCommonWords();
  const writes = useSession().can("write");
  const skills = useQuery({ queryKey: ["skills"], queryFn: () => api.all("/v1/skills") });
  const [open, setOpen] = useState<{ id: string; name: string } | "new">();
  const close = () => setOpen(undefined);
  return (
    <>
      <Collection
        query={skills}
        icon={BookOpenText}
        words={words.skills}
        action={writes && <AddButton onClick={() => setOpen("new")}>{words.newSkill}</AddButton>}
        columns={[...(agent ? [words.used] : []), common.name, words.changed, ""]}
      >
        {(skill) => (
          <Table.Tr key={skill.id}>
            {agent && <LinkCell agent={agent} list="skills" id={skill.id} label={skill.name} />}
            <NameCell detail={skill.description} open={() => setOpen(skill)}>
              {skill.name}
            </NameCell>
            <ChangedCell item={skill} />
            <ButtonsCell>
              {writes && (
                <DeleteResource
                  item={skill}
                  remove={() => api.delete("/v1/skills/{skill}", { skill: skill.id })}
                />
              )}
            </ButtonsCell>
          </Table.Tr>
        )}
      </Collection>
      {open === "new" ? (
        <NewSkill agent={agent} taken={skills.data?.map(({ id }) => id) ?? []} close={close} />
      ) : (
        open && <SkillForm id={open.id} name={open.name} close={close} />
      )}
    </>
  );
}
