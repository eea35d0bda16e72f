import { Badge, Button, Group, Stack, Table, Text, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Eye, Lock, Pencil, Plus, Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client";
import { compactJson, showJson } from "../../json";
import { confirm } from "../../ui/confirm";
import { IconButton } from "../../ui/IconButton";
import { useCommonWords } from "../../ui/words";
import { Listing } from "../../ui/Listing";
import {
  MAIN,
  nodeName,
  type Subagent,
  type Transition,
  VOICE_PROVIDERS,
  type VoiceAgent,
} from "../data";
import { useSettingWords, useWords as useVoiceWords } from "../words";
import { Diagram } from "./Diagram";
import { RingExample } from "./RingExample";
import { SubagentForm } from "./SubagentForm";
import { asComparison, TransitionForm } from "./TransitionForm";
import { useWords } from "./words";

const MOST_SUBAGENTS = 20;

interface ButtonsProps {
  name: string;
  writes: boolean;
  warning: string;
  open: () => void;
  remove: () => Promise<unknown>;
}

function RowButtons({ name, writes, warning, open, remove }: ButtonsProps) {
  const words = useWords();
  const { mutate } = useMutation({ mutationFn: remove });
  const title = words.remove(name);
  return (
    <Group gap={4} justify="flex-end" wrap="nowrap">
      <IconButton
        icon={writes ? Pencil : Eye}
        label={(writes ? words.edit : words.view)(name)}
        onClick={open}
      />
      {writes && (
        <IconButton
          icon={Trash2}
          label={title}
          onClick={() => confirm({ title, message: warning, onConfirm: mutate })}
        />
      )}
    </Group>
  );
}

const Heading = ({ title, children }: { title: string; children: ReactNode }) => (
  <Group justify="space-between" mt="xs" mih={30}>
    <Title order={3}>{title}</Title>
    {children}
  </Group>
);

function Nodes({ agent }: { agent: VoiceAgent }) {
  const words = useWords();
  const { names, voiceProvider, hostDefault } = useSettingWords();
  const [editing, setEditing] = useState<{ saved?: Subagent }>();
  const isFull = agent.subagents.length >= MOST_SUBAGENTS;
  return (
    <>
      <Heading title={words.nodes}>
        {agent.writes && (
          <Group gap="xs">
            {isFull && <span className="detail">{words.limit}</span>}
            <Button
              variant="default"
              size="xs"
              leftSection={<Plus />}
              disabled={isFull}
              onClick={() => setEditing({})}
            >
              {words.addSubagent}
            </Button>
          </Group>
        )}
      </Heading>
      <Listing
        label={words.nodes}
        columns={[useCommonWords().name, voiceProvider, words.overrides, ""]}
      >
        {agent.nodes.map((node) => (
          <Table.Tr key={node.id}>
            <Table.Td fw={600}>
              <Group gap="xs">
                {node.name}
                {node.id === MAIN && <Badge>{words.main}</Badge>}
              </Group>
            </Table.Td>
            <Table.Td>
              {node.voiceProvider ? VOICE_PROVIDERS[node.voiceProvider] : hostDefault}
            </Table.Td>
            <Table.Td>
              <Group gap={6}>
                {node.id !== MAIN && node.overrides.length === 0 && (
                  <span className="detail">{words.inheritsAll}</span>
                )}
                {node.overrides.map((setting) => (
                  <Badge key={setting} variant="default">
                    {names[setting as keyof typeof names]}
                  </Badge>
                ))}
              </Group>
            </Table.Td>
            <Table.Td>
              {node.id !== MAIN && (
                <RowButtons
                  name={node.name}
                  writes={agent.writes}
                  warning={words.removeSubagent}
                  open={() => setEditing({ saved: node })}
                  remove={() =>
                    api.delete("/v1/agents/{agent}/subagents/{subagent}", {
                      agent: agent.id,
                      subagent: node.id,
                    })
                  }
                />
              )}
            </Table.Td>
          </Table.Tr>
        ))}
      </Listing>
      {editing && <SubagentForm agent={agent} {...editing} close={() => setEditing(undefined)} />}
    </>
  );
}

function describe({ type, name, equals, status, if: test, condition }: Transition["trigger"]) {
  if (type === "model") return condition;
  if (type === "variable") return `${name} = ${showJson(equals)}`;
  const { operators } = useWords.current();
  const { var: path, op, value } = asComparison(test) ?? {};
  const body = op ? `${path} ${operators[op]} ${showJson(value)}` : test && compactJson(test);
  return [status !== undefined && `HTTP ${status}`, body].filter(Boolean).join(" · ");
}

const Notice = ({ children }: { children: string }) => (
  <Group
    gap={6}
    mt={4}
    wrap="nowrap"
    align="flex-start"
    c="var(--mantine-color-yellow-light-color)"
    fz="xs"
  >
    <TriangleAlert />
    {children}
  </Group>
);

function Transitions({ agent }: { agent: VoiceAgent }) {
  const words = useWords();
  const { triggers } = useVoiceWords();
  const [editing, setEditing] = useState<{ saved?: Transition }>();
  return (
    <>
      <Heading title={words.transitions}>
        {agent.writes && (
          <Button
            variant="default"
            size="xs"
            leftSection={<Plus />}
            disabled={agent.subagents.length === 0}
            onClick={() => setEditing({})}
          >
            {words.addTransition}
          </Button>
        )}
      </Heading>
      {agent.transitions.length === 0 ? (
        <span className="detail">{words.noTransitions}</span>
      ) : (
        <Listing
          label={words.transitions}
          columns={[`${words.from} → ${words.to}`, words.trigger, words.fires, ""]}
        >
          {agent.transitions.map((saved) => {
            const { id = "", from, to, trigger, fired } = saved;
            const name = `${nodeName(agent, from)} → ${nodeName(agent, to)}`;
            return (
              <Table.Tr key={id}>
                <Table.Td fw={600}>{name}</Table.Td>
                <Table.Td>
                  <div className="detail">{triggers[trigger.type]}</div>
                  {describe(trigger)}
                  {saved.changesVoiceProvider && <Notice>{words.otherProvider}</Notice>}
                  {saved.inRing && <Notice>{words.ring}</Notice>}
                  {saved.inRing && <RingExample agent={agent} transition={id} />}
                </Table.Td>
                <Table.Td c={fired ? undefined : "dimmed"} style={{ whiteSpace: "nowrap" }}>
                  {fired ? words.fired(fired) : words.never}
                </Table.Td>
                <Table.Td>
                  <RowButtons
                    name={name}
                    writes={agent.writes}
                    warning={words.removeTransition}
                    open={() => setEditing({ saved })}
                    remove={() =>
                      api.delete("/v1/agents/{agent}/transitions/{transition}", {
                        agent: agent.id,
                        transition: id,
                      })
                    }
                  />
                </Table.Td>
              </Table.Tr>
            );
          })}
        </Listing>
      )}
      {editing && <TransitionForm agent={agent} {...editing} close={() => setEditing(undefined)} />}
    </>
  );
}

export function Subagents({ agent }: { agent: VoiceAgent }) {
  const words = useWords();
  const { readOnly } = useCommonWords();
  if (agent.settings.mode === "speechToSpeech") return null;
  return (
    <Stack component="section" aria-label={words.title} gap="sm">
      <div>
        <Group gap="xs">
          <Title order={2}>{words.title}</Title>
          {!agent.writes && (
            <Badge variant="default" leftSection={<Lock style={{ width: 12 }} />}>
              {readOnly}
            </Badge>
          )}
        </Group>
        <Text c="dimmed" size="sm">
          {words.about}
        </Text>
      </div>
      {agent.subagents.length > 0 && <Diagram agent={agent} />}
      {agent.transitions.length > 0 && <span className="detail">{words.legend}</span>}
      <Nodes agent={agent} />
      <Transitions agent={agent} />
    </Stack>
  );
}
