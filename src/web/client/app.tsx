import { CloseButton } from "@mantine/core";
import { useDocumentTitle, useSessionStorage } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Suspense } from "react";
import { Link, Redirect, useLocation } from "wouter";
import { may } from "../../domain/people.ts";
import type { Person } from "../api/account.ts";
import { JoinPage } from "./join.tsx";
import { Navigation } from "./navigation.tsx";
import { api, Refused } from "./requests.ts";
import { SETTINGS, type Section, WORK } from "./sections.ts";
import { SignInPage } from "./sign-in.tsx";
import { Loading, Trouble } from "./states.tsx";
import { showTimesIn, t } from "./texts.ts";

const PERSON_MS = 30_000;

/** Without a password or a passkey, the way back is a new link, which needs Telegram or the server. */
function PasswordReminder() {
  const [isHidden, setHidden] = useSessionStorage({
    key: "otklik.reminded",
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  if (isHidden) return null;
  return (
    <div className="reminder">
      <Link href="/account">{t.frame.setPassword}</Link>
      <CloseButton size="sm" aria-label={t.frame.hide} onClick={() => setHidden(true)} />
    </div>
  );
}

function Frame({ person, path }: { person: Person; path: string }) {
  const isTheirs = ({ needs }: Section) => may(person, needs);
  const [work, settings] = [WORK.filter(isTheirs), SETTINGS.filter(isTheirs)];
  const open = [...work, ...settings].find((section) => section.path === `/${path.split("/")[1]}`);
  // The inbox puts its count in the title.
  useDocumentTitle(open && open.name !== "inbox" ? `${t.sections[open.name]} · Otklik` : "");
  if (!open) return <Redirect to={may(person, "decide") ? "/" : "/reports"} replace />;
  return (
    <div className="frame">
      <Navigation work={work} settings={settings} open={open}>
        {!person.can_return && open.name !== "account" && <PasswordReminder />}
      </Navigation>
      <main>
        <Suspense fallback={<Loading />}>
          <open.Page person={person} />
        </Suspense>
      </main>
    </div>
  );
}

export function App() {
  const [path] = useLocation();
  const me = useQuery({
    queryKey: ["me"],
    queryFn: () => api.get<Person>("/me"),
    refetchInterval: (asked) => asked.state.data && PERSON_MS,
  });
  if (path === "/join") return <JoinPage />;
  if (path === "/sign-in" || (me.error instanceof Refused && me.error.status === 401)) return <SignInPage />;
  if (!me.data) return me.error ? <Trouble error={me.error} retry={me.refetch} /> : <Loading />;
  showTimesIn(me.data.time_zone);
  return <Frame person={me.data} path={path} />;
}
