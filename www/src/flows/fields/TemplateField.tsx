import { Compartment, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { Input } from "@mantine/core";
import { Braces, Eye } from "lucide-react";
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { IconButton } from "../../ui/IconButton";
import { renderTemplate } from "../engine";
import { useEditorState } from "../store";
import { base, insertMarker, traits } from "./codemirror";
import { complete } from "./completion";
import { useField } from "./field";
import classes from "./fields.module.css";
import { useSamples } from "./samples";
import { useWords } from "./words";

interface Props {
  value: string | null | undefined;
  /** Blank text is given as nothing, so that the file leaves the field out. */
  onChange: (text: string | undefined) => void;
  field?: string;
  /** Its name, when that is not the field's. */
  label?: string;
  /** Named only to screen readers, since what surrounds it says enough. */
  bare?: boolean;
  description?: string;
  hint?: string;
  /** Several lines, with room for this many. */
  rows?: number;
  /** The inside of a marker, with no braces. */
  expression?: boolean;
  /** Too narrow for the button that inserts a marker. */
  plain?: boolean;
}

const changing = new Compartment();

/** Text with markers, which completes them and shows what the engine makes of them. */
export function TemplateField({
  field,
  bare,
  plain,
  description,
  hint,
  rows,
  expression = false,
  onChange,
  ...props
}: Props) {
  const words = useWords();
  const { error, wrapperProps, ...named } = useField(field);
  const label = props.label ?? named.label ?? "";
  const value = props.value ?? "";
  const readOnly = useEditorState((state) => state.readOnly);
  const scenario = useEditorState((state) => state.scenario);
  const samples = useSamples();
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  const typed = useEffectEvent(onChange);
  const surroundings = useEffectEvent(() => ({ samples, scenario, expression }));
  useLayoutEffect(() => {
    const created = new EditorView({
      parent: host.current ?? undefined,
      extensions: [
        base((context) => complete(context, surroundings())),
        changing.of([]),
        EditorView.updateListener.of(({ transactions, state }) => {
          const byUser = transactions.some(
            (change) => change.docChanged && !change.annotation(Transaction.remote),
          );
          if (byUser) typed(state.doc.toString() || undefined);
        }),
      ],
    });
    view.current = created;
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (!doc || doc.toString() === value) return;
    view.current?.dispatch({
      changes: { from: 0, to: doc.length, insert: value },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [value]);

  const multiline = rows !== undefined;
  useEffect(() => {
    view.current?.dispatch({
      effects: changing.reconfigure(traits({ label, hint, multiline, expression, readOnly })),
    });
  }, [label, hint, multiline, expression, readOnly]);

  const preview = useMemo(
    () =>
      !expression && value.includes("{{") ? renderTemplate(value, samples, scenario) : undefined,
    [expression, value, samples, scenario],
  );

  return (
    <Input.Wrapper
      label={!bare && label}
      labelElement="div"
      description={description}
      error={error}
      {...wrapperProps}
    >
      <div
        className={classes.template}
        data-error={Boolean(error) || undefined}
        style={{ "--rows": rows ?? 1 }}
      >
        <div ref={host} />
        {!expression && !plain && !readOnly && (
          <IconButton
            icon={Braces}
            label={words.insert}
            size="sm"
            onClick={() => view.current && insertMarker(view.current)}
          />
        )}
      </div>
      {preview !== undefined && !error && (
        <div
          className={classes.preview}
          role="note"
          aria-label={words.preview}
          data-failed={preview instanceof Error || undefined}
        >
          <Eye />
          <span>
            {preview instanceof Error
              ? preview.message
              : preview.slice(0, 2000) || words.blankPreview}
          </span>
        </div>
      )}
    </Input.Wrapper>
  );
}
