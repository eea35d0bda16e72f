import { Table } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { BookOpenText } from "lucide-react";
import type { Agent } from "../agents/agent";
import { LinkCell, linkNew } from "../agents/links";
import { api } from "../api/client";
import { useSession } from "../session/session";
import { AddButton, ButtonsCell, ChangedCell, Collection, NameCell } from "../ui/Collection";
import { type Stored, useDraft } from "../ui/draft";
import { DraftPanel } from "../ui/DraftForm";
import { type Field, fieldsOf, LongText, Text } from "../ui/form";
import { freeId, slug } from "../ui/ids";
import { FormPanel } from "../ui/Panel";
import { useOpenPanel, useUnsaved } from "../ui/unsaved";
import { useCommonWords } from "../ui/words";
import { DeleteResource } from "./parts";
import { useWords } from "./words";

/** `name` and `when` are absent for a file with another shape, such as one with front matter. */
interface Skill {
  name?: string;
  when?: string;
  steps?: string;
}

const PARTS = /^# (?<name>.+)\n\n(?<when>[^#\n].*)\n\n(?<steps>[^]+?)\n?$/;

const markdown = ({ name, when = "", steps = "" }: Skill) =>
  name ? `# ${name}\n\n${when}\n\n${steps}\n` : steps;

const skillFile = (skill: string): Stored<Skill> => ({
  key: ["skill", skill],
  async read() {
    const { text, etag } = await api.read("/v1/skills/{skill}", { skill });
    return { value: { steps: text, ...PARTS.exec(text)?.groups }, etag };
  },
  write: (value, etag) =>
    api.write("/v1/skills/{skill}", {
      skill,
      content: markdown(value),
      type: "text/markdown",
      etag,
    }),
});

function SkillFields({ whole, ...skill }: Field<Skill> & { whole?: boolean }) {
  const { skillFields: labels, skillTextHelp } = useWords();
  const field = fieldsOf(skill);
  return (
    <>
      {!whole && <Text required data-autofocus label={labels.name} {...field("name")} />}
      {!whole && <Text required label={labels.when} {...field("when")} />}
      <LongText
        required
        label={labels.steps}
        description={whole && skillTextHelp}
        minRows={12}
        {...field("steps")}
      />
    </>
  );
}

function NewSkill({ agent, taken, ...props }: { agent?: Agent; taken: string[]; close(): void }) {
  const [value = {}, onChange] = useUnsaved<Skill>(["new skill"]);

  function close() {
    onChange(undefined);
    props.close();
  }

  async function save() {
    const id = freeId(slug(value.name ?? "") || "skill", taken, "-");
    await skillFile(id).write(value, null);
    await linkNew(agent, "skills", id);
  }

  return (
    <FormPanel writes title={useWords().newSkill} save={save} close={close}>
      <SkillFields value={value} onChange={onChange} />
    </FormPanel>
  );
}

function SkillForm({ id, name, close }: { id: string; name: string; close: () => void }) {
  const draft = useDraft(skillFile(id), close);
  const writes = useSession().can("write");
  return (
    <DraftPanel title={name} labels={useWords().skillFields} {...{ draft, writes, close }}>
      <SkillFields whole={!draft.query.data?.name} value={draft.value} onChange={draft.onChange} />
    </DraftPanel>
  );
}

export function Skills({ agent }: { agent?: Agent }) {
  const words = useWords();
  const common = useCommonWords();
  const writes = useSession().can("write");
  const skills = useQuery({ queryKey: ["skills"], queryFn: () => api.all("/v1/skills") });
  const [open = {}, setOpen] = useOpenPanel<{ edit?: string; add?: true }>("skills");
  const edited = skills.data?.find(({ id }) => id === open.edit);
  const close = () => setOpen(undefined);
  return (
    <>
      <Collection
        query={skills}
        icon={BookOpenText}
        words={words.skills}
        action={
          writes && <AddButton onClick={() => setOpen({ add: true })}>{words.newSkill}</AddButton>
        }
        columns={[...(agent ? [words.used] : []), common.name, words.changed, ""]}
      >
        {(skill) => (
          <Table.Tr key={skill.id}>
            {agent && <LinkCell agent={agent} list="skills" id={skill.id} label={skill.name} />}
            <NameCell detail={skill.description} open={() => setOpen({ edit: skill.id })}>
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
      {open.add && (
        <NewSkill agent={agent} taken={skills.data?.map(({ id }) => id) ?? []} close={close} />
      )}
      {edited && <SkillForm id={edited.id} name={edited.name} close={close} />}
    </>
  );
}
