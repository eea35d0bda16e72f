import { api, type Schemas } from "../api/client";
import { prettyJson } from "../json";
import { parsed, type Stored } from "../ui/draft";

export type Tool = Schemas["ToolInput"];

export const toolFile = (tool: string): Stored<Tool> => ({
  key: ["tool", tool],
  read: () => api.read("/v1/tools/{tool}", { tool }).then(parsed<Tool>),
  write: (file, etag) => api.write("/v1/tools/{tool}", { tool, content: prettyJson(file), etag }),
});
