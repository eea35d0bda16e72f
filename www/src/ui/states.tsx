import { Alert, Button, Center, EmptyState, Loader } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon } from "lucide-react";
import { Component, type ReactNode } from "react";
import { hasStatus } from "../api/client";
import { describeFailure } from "./failure";
import { useCommonWords } from "./words";

export function Loading() {
  return (
    <Center h="100%" mih={160} role="status" aria-label={useCommonWords().loading}>
      <Loader size="sm" color="var(--accent)" />
    </Center>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  description?: string;
  color?: string;
  /** What to do about it: usually one button. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, children, ...text }: EmptyProps) {
  return (
    <Center py={48} px="md">
      <EmptyState icon={<Icon />} variant="light" maw={460} {...text}>
        {children && <EmptyState.Actions mt="xs">{children}</EmptyState.Actions>}
      </EmptyState>
    </Center>
  );
}

/** A failure that takes the place of a screen or a list. */
export function Failed({ error, retry }: { error: unknown; retry: () => void }) {
  const words = useCommonWords();
  const { title, message } = describeFailure(error);
  return (
    <div role="alert">
      <Empty icon={CircleAlert} color="red" title={title} description={message}>
        {hasStatus(error, 404) ? (
          <Button variant="default" onClick={() => history.back()}>
            {words.back}
          </Button>
        ) : (
          <Button variant="default" onClick={retry}>
            {words.retry}
          </Button>
        )}
      </Empty>
    </div>
  );
}

/** A failure inside a form; nothing while there is none. */
export function FailureAlert({ error }: { error: unknown }) {
  if (!error) return null;
  const { title, message } = describeFailure(error);
  return (
    <Alert color="red" icon={<CircleAlert />} title={title}>
      {message}
    </Alert>
  );
}

/** A query's loading and failed states. Data already shown stays if a later refresh fails. */
export function Loaded<Data>(props: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  const { data, error, refetch } = props.query;
  if (data !== undefined) return props.children(data);
  return error ? <Failed error={error} retry={() => void refetch()} /> : <Loading />;
}

export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError = (error: unknown) => ({ error });

  override render() {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
