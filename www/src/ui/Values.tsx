import { describeValue } from "../flows/describe";
import { isRecord } from "../json";
import classes from "./Values.module.css";

export function Values({ values }: { values: Record<string, unknown> }) {
  return (
    <dl className={classes.values}>
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {isRecord(value) ? <Values values={value} /> : describeValue(value).slice(0, 600)}
          </dd>
        </div>
      ))}
    </dl>
  );
}
