import { useDocumentTitle } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Suspense } from "react";
import { Redirect, useLocation } from "wouter";
import { may } from "../../domain/people.ts";
import type { Person } from "../api/account.ts";
import { Navigation } from "./navigation.tsx";
import { api, Refused } from "./requests.ts";
import { SETTINGS, type Section, WORK } from "./sections.ts";
import { SignInPage } from "./sign-in.tsx";
import { Loading, Trouble } from "./states.tsx";
import { t } from "./texts.ts";

const PERSON_MS = 30_000;

function Frame({ person, path }: { person: Person; path: string }) {
  const isTheirs = ({ needs }: Section) => may(person, needs);
  const [work, settings] = [WORK.filter(isTheirs), SETTINGS.filter(isTheirs)];
  const open = [...work, ...settings].find((section) => section.path === `/${path.split("/")[1]}`);
  useDocumentTitle(open ? `${t.sections[open.name]} · Otklik` : "");
  if (!open) return <Redirect to={may(person, "decide") ? "/" : "/reports"} replace />;
  return (
    <div className="frame">
      <Navigation work={work} settings={settings} open={open} />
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
  if (path === "/sign-in" || (me.error instanceof Refused && me.error.status === 401)) return <SignInPage />;
  if (!me.data) return me.error ? <Trouble error={me.error} retry={me.refetch} /> : <Loading />;
  return <Frame person={me.data} path={path} />;
}
