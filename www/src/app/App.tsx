import { Button } from "@mantine/core";
import { Compass } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link, matchRoute, Redirect, Route, Router, Switch, useLocation, useRouter } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { KeyLink } from "../session/KeyLink";
import { SessionContext, useSession, useSessionQuery } from "../session/session";
import { Empty, ErrorBoundary, Loaded, Loading } from "../ui/states";
import { screens, sections } from "./routes";
import { Shell } from "./Shell";
import { useWords } from "./words";

const SignIn = lazy(() => import("../session/SignIn"));
const Setup = lazy(() => import("../session/Setup"));
const Invitation = lazy(() => import("../session/Invitation"));

export function App() {
  return (
    <Router hook={useHashLocation}>
      <Switch>
        <Route path="/key/:key" component={KeyLink} />
        <Route path="/invitation/:token" component={Invitation} />
        <Route path="/setup" component={Setup} />
        <Route component={Gate} />
      </Switch>
    </Router>
  );
}

function Gate() {
  return (
    <Loaded query={useSessionQuery()}>
      {({ workspace, ...session }) =>
        workspace ? (
          <SessionContext key={workspace.id} value={{ ...session, workspace }}>
            <Screens />
          </SessionContext>
        ) : (
          <SignIn setupNeeded={session.setupNeeded} />
        )
      }
    </Loaded>
  );
}

function Screens() {
  const words = useWords();
  const { can } = useSession();
  const { parser } = useRouter();
  const [location] = useLocation();
  const allowed = sections.filter(({ needs }) => !needs || can(needs));
  const screen = screens.find(({ path }) => matchRoute(parser, path, location)[0]);

  if (location === "/" && allowed[0]) return <Redirect to={`/${allowed[0].id}`} replace />;
  return (
    <Shell sections={allowed} roomy={screen?.roomy ?? 900}>
      {screen ? (
        <ErrorBoundary key={screen.path}>
          <Suspense fallback={<Loading />}>
            <Route path={screen.path}>
              <screen.component />
            </Route>
          </Suspense>
        </ErrorBoundary>
      ) : (
        <Empty icon={Compass} title={words.notFound}>
          <Button component={Link} href="/" variant="default">
            {words.goHome}
          </Button>
        </Empty>
      )}
    </Shell>
  );
}
