import { useEffect } from "react";
import { useLocation } from "wouter";
import { Loading } from "../ui/states";
import { enter } from "./session";

/** `/#/key/KEY` signs in with that key and takes it out of the address bar. */
export function KeyLink({ params }: { params: { key: string } }) {
  const [, navigate] = useLocation();
  useEffect(() => {
    void enter({ key: params.key });
    navigate("/", { replace: true });
  }, [params.key, navigate]);
  return <Loading />;
}
