import { isList, isRecord } from "../json";
import { describeValue } from "./describe";
import classes from "./Values.module.css";

const MOST_ITEMS = 20;
const MOST_LETTERS = 600;

const isTable = (value: unknown): value is unknown[] => isList(value) && value.some(isRecord);

/** Any value, for someone who does not read JSON: a record by fields, and a list of them by rows. */
export function Value({ value }: { value: unknown }) {
  if (isRecord(value)) return <Values values={value} />;
  if (!isTable(value)) return describeValue(value).slice(0, MOST_LETTERS) || "—";
  return (
    <ol className={classes.rows}>
      {value.slice(0, MOST_ITEMS).map((item, at) => (
        <li key={at}>{describeValue(item).slice(0, MOST_LETTERS)}</li>
      ))}
      {value.length > MOST_ITEMS && <li value={value.length}>…</li>}
    </ol>
  );
}

export const Values = ({ values }: { values: Record<string, unknown> }) => (
  <dl className={classes.values}>
    {Object.entries(values).map(([name, value]) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd>
          <Value value={value} />
        </dd>
      </div>
    ))}
  </dl>
);
