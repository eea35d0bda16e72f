import { useLocation } from "wouter";
import { api } from "../api/client";
import { Answer, Doorway, NewPassword } from "./Doorway";
import { enter } from "./session";
import { useWords } from "./words";

export default function Invitation({ params }: { params: { token: string } }) {
  const words = useWords();
  const [, navigate] = useLocation();
  return (
    <Doorway
      title={words.invitation}
      help={words.invitationHelp}
      action={words.join}
      refusal={words.wrongInvitation}
      submit={async (field) => {
        const { workspaces } = await api.post("/v1/invitations/accept", {
          body: { token: params.token, name: field("name"), password: field("password") },
        });
        await enter({ workspace: workspaces.at(-1)?.id });
        navigate("/", { replace: true });
      }}
    >
      <Answer name="name" label={words.yourName} autoComplete="name" />
      <NewPassword />
    </Doorway>
  );
}
