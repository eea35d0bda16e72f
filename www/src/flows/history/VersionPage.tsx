import { Badge, Button, Text } from "@mantine/core";
import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import { Link, useParams } from "wouter";
import { IconButton } from "../../ui/IconButton";
import { Loaded } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { stepsOfLink } from "../links";
import type { FlowFile } from "../model/types";
import { firstScenario } from "../simulator/scenario";
import { createEditor, EditorContext } from "../store";
import { Workbench } from "../workbench/Workbench";
import { useWorkspace, useWorkspaceIn, type Workspace } from "../workspace";
import { useVersion } from "./versions";
import { useWords } from "./words";

interface Props {
  flow: FlowFile;
  version: number;
  path?: string;
  workspace: Workspace;
}

function Version({ flow, version, path, workspace }: Props) {
  const words = useWords();
  const common = useCommonWords();
  const [editor] = useState(() =>
    createEditor({
      flow,
      workspace,
      readOnly: true,
      scenario: firstScenario(workspace, flow.id),
      traced: path ? stepsOfLink(path) : undefined,
    }),
  );
  useWorkspaceIn(editor, workspace);
  return (
    <EditorContext value={editor}>
      <Workbench
        back={
          <IconButton
            icon={ArrowLeft}
            label={words.back}
            size="lg"
            onClick={() => history.back()}
          />
        }
        status={
          <>
            <Badge>{words.version(version)}</Badge>
            <Text size="xs" c="dimmed">
              {path ? words.tracedPath : common.readOnly}
            </Text>
          </>
        }
        actions={
          <Button component={Link} href={`/flows/${flow.id}`} variant="default">
            {words.toDraft}
          </Button>
        }
      />
    </EditorContext>
  );
}

/** A published version, to read and simulate, perhaps with a conversation's path on it. */
export default function VersionPage() {
  const { flow, path, ...params } = useParams<{ flow: string; version: string; path?: string }>();
  const version = Number(params.version);
  const file = useVersion(flow, version);
  return (
    <Loaded query={useWorkspace()}>
      {(workspace) => (
        <Loaded query={file}>
          {(file) =>
            file && (
              <Version
                key={`${flow}/${version}/${path}`}
                flow={file}
                {...{ version, path, workspace }}
              />
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}
