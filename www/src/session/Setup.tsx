import { Anchor } from "@mantine/core";
import { Link, useLocation } from "wouter";
import { api } from "../api/client";
import { useCredentials } from "../api/credentials";
import { Answer, Doorway, NewPassword } from "./Doorway";
import { enter } from "./session";
import { useWords } from "./words";

export default function Setup() {
  const words = useWords();
  const [, navigate] = useLocation();
  return (
    <Doorway
      title={words.setup}
      help={words.setupHelp}
      action={words.createAccount}
      refusal={words.wrongKey}
      links={
        <Anchor component={Link} href="/" inherit>
          {words.back}
        </Anchor>
      }
      submit={async (field) => {
        await api.post("/v1/setup", {
          body: {
            key: field("key").trim(),
            name: field("name"),
            email: field("email"),
            password: field("password"),
          },
        });
        await enter({});
        navigate("/", { replace: true });
      }}
    >
      <Answer name="name" label={words.yourName} autoComplete="name" />
      <Answer name="email" type="email" label={words.email} autoComplete="username" />
      <NewPassword />
      <Answer
        name="key"
        type="password"
        label={words.serverKey}
        description={words.serverKeyHelp}
        defaultValue={useCredentials((credentials) => credentials.key)}
        autoComplete="off"
      />
    </Doorway>
  );
}
