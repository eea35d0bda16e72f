import { Center } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { MessagesSquare } from "lucide-react";
import { useParams } from "wouter";
import { Empty } from "../ui/states";
import classes from "./inbox.module.css";
import { Queue } from "./Queue";
import { Thread } from "./Thread";
import { useWords } from "./words";

export default function InboxPage() {
  const words = useWords();
  const { conversation } = useParams();
  useDocumentTitle(`${words.title} · Cauce`);
  return (
    <div className={classes.inbox}>
      <Queue open={conversation} />
      {conversation ? (
        <Thread key={conversation} id={conversation} />
      ) : (
        <Center>
          <Empty icon={MessagesSquare} title={words.choose} description={words.chooseHelp} />
        </Center>
      )}
    </div>
  );
}
