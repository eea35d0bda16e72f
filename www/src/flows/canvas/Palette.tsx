import { Menu, Tooltip, UnstyledButton } from "@mantine/core";
import type { NodeType } from "../model/types";
import { NodeIcon } from "../NodeIcon";
import { useVocabulary } from "../vocabulary";
import classes from "./Canvas.module.css";
import { type Spot, useAddNode } from "./useAddNode";
import { useWords } from "./words";

export const DRAGGED_NODE = "application/x-cauce-node";

const GROUPS = [
  ["talk", ["collect", "reply", "extract"]],
  ["decide", ["action", "condition", "set", "subflow"]],
  ["finish", ["escalate", "delegate", "end"]],
] as const satisfies [string, NodeType[]][];

export function Palette() {
  const words = useWords();
  const vocabulary = useVocabulary();
  const addNode = useAddNode();
  return (
    <section className={classes.palette} aria-label={words.palette}>
      {GROUPS.map(([group, types]) => (
        <div key={group}>
          <h2>{words.groups[group]}</h2>
          {types.map((type) => {
            const { name, help } = vocabulary.nodes[type];
            return (
              <Tooltip key={type} label={`${name}: ${help}`} position="right" multiline maw={240}>
                <UnstyledButton
                  aria-label={name}
                  draggable
                  onDragStart={(event) => event.dataTransfer.setData(DRAGGED_NODE, type)}
                  onClick={() => addNode(type)}
                >
                  <NodeIcon type={type} size={28} />
                  <span className={classes.paletteName}>{name}</span>
                </UnstyledButton>
              </Tooltip>
            );
          })}
        </div>
      ))}
    </section>
  );
}

/** The palette as a menu, where a connection was dropped or the canvas was right-clicked. */
export function PaletteMenu({ spot, close }: { spot: Spot; close: () => void }) {
  const words = useWords();
  const vocabulary = useVocabulary();
  const addNode = useAddNode();
  return (
    <Menu opened onClose={close} position="right" width={190} returnFocus={false}>
      <Menu.Target>
        <UnstyledButton
          aria-label={words.addHere}
          pos="fixed"
          left={spot.at.x}
          top={spot.at.y}
          w={1}
          h={1}
        />
      </Menu.Target>
      <Menu.Dropdown>
        {GROUPS.flatMap(([, types]) => [...types]).map((type) => (
          <Menu.Item
            key={type}
            py={4}
            leftSection={<NodeIcon type={type} size={22} />}
            onClick={() => addNode(type, spot)}
          >
            {vocabulary.nodes[type].name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
