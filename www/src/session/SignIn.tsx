import { Anchor } from "@mantine/core";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { Answer, Doorway } from "./Doorway";
import { enter } from "./session";
import { useWords } from "./words";

export default function SignIn({ setupNeeded }: { setupNeeded: boolean }) {
  const words = useWords();
  const [withKey, setWithKey] = useState(setupNeeded);

  const links = (
    <>
      {setupNeeded ? (
        <Anchor component={Link} href="/setup" inherit>
          {words.setup}
        </Anchor>
      ) : (
        <Anchor component="button" inherit onClick={() => setWithKey(!withKey)}>
          {withKey ? words.useAccount : words.useKey}
        </Anchor>
      )}
      <Anchor href="playground.html" inherit>
        {words.playground}
      </Anchor>
    </>
  );

  return withKey ? (
    <Doorway
      key="key"
      title={setupNeeded ? words.welcome : words.signIn}
      help={words.keyHelp}
      action={words.enter}
      refusal={words.wrongKey}
      links={links}
      submit={async (field) => {
        const key = field("key").trim();
        await api.get("/v1/workspace", { headers: { authorization: `Bearer ${key}` } });
        await enter({ key });
      }}
    >
      <Answer name="key" type="password" label={words.key} autoComplete="off" />
    </Doorway>
  ) : (
    <Doorway
      title={words.signIn}
      help={words.signInHelp}
      action={words.enter}
      refusal={words.wrongPassword}
      links={links}
      submit={async (field) => {
        await api.post("/v1/session", {
          body: { email: field("email"), password: field("password") },
        });
        await enter({});
      }}
    >
      <Answer name="email" type="email" label={words.email} autoComplete="username" />
      <Answer
        name="password"
        type="password"
        label={words.password}
        autoComplete="current-password"
      />
    </Doorway>
  );
}
