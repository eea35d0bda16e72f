interface Traced {
  flow: string;
  version: number;
  steps: { node: string; output?: string | null }[];
}

/** Where the canvas shows the path that a trace took, on the version that ran. */
export function pathLink({ flow, version, steps }: Traced) {
  const path = new URLSearchParams(steps.map(({ node, output }) => [node, output ?? ""]));
  return `/flows/${flow}/versions/${version}/${path.toString()}`;
}

export const stepsOfLink = (path: string): Traced["steps"] =>
  [...new URLSearchParams(path)].map(([node, output]) => ({ node, output: output || undefined }));
