import { Paper, Table } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./Listing.module.css";

interface Props {
  label: string;
  /** An empty one heads a column of buttons. */
  columns: string[];
  children: ReactNode;
}

export const Listing = ({ label, columns, children }: Props) => (
  <Paper withBorder style={{ overflow: "auto" }}>
    <Table aria-label={label} verticalSpacing="sm" horizontalSpacing="md">
      <Table.Thead bg="var(--sunken)" c="dimmed" fz="xs">
        <Table.Tr>
          {columns.map((column) =>
            column ? (
              <Table.Th key={column} fw={600}>
                {column}
              </Table.Th>
            ) : (
              <Table.Td key="buttons" w={96} />
            ),
          )}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody className={classes.rows}>{children}</Table.Tbody>
    </Table>
  </Paper>
);
