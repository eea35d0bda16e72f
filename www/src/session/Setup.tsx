import { Anchor, TextInput } from "@mantine/core";
import { Link, useLocation } from "wouter";
import { api } from "../api/client";
import { useCredentials } from "../api/credentials";
import { Doorway } from "./Doorway";
import { NewPassword } from "./NewPassword";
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
      <TextInput
        name="name"
        label={words.yourName}
        autoComplete="name"
        required
        withAsterisk={false}
      />
      <TextInput
        name="email"
        type="email"
        label={words.email}
        autoComplete="username"
        required
        withAsterisk={false}
      />
      <NewPassword />
      <TextInput
        name="key"
        type="password"
        label={words.serverKey}
        description={words.serverKeyHelp}
        defaultValue={useCredentials((credentials) => credentials.key)}
        autoComplete="off"
        required
        withAsterisk={false}
      />
    </Doorway>
  );
}
