import { useQuery } from "@tanstack/react-query";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { may } from "../../domain/people.ts";
import type { Person } from "../api/account.ts";
import { AccountPage } from "./account/page.tsx";
import { InboxPage } from "./inbox/page.tsx";
import { api, Refused } from "./requests.ts";
import { SearchPage } from "./search.tsx";
import { SignInPage } from "./sign-in.tsx";
import { Empty, Loading, Trouble } from "./states.tsx";
import { t } from "./texts.ts";

const PERSON_MS = 30_000;

function Sections({ decides }: { decides: boolean }) {
  const [path] = useLocation();
  const { inbox, search, account } = t.frame;
  const sections = Object.entries({ "/": inbox, ...(decides && { "/search": search }), "/account": account });
  return (
    <nav aria-label={t.frame.sections}>
      {sections.map(([href, title]) => (
        <Link key={href} href={href} aria-current={href === path ? "page" : undefined}>
          {title}
        </Link>
      ))}
    </nav>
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

  const decides = may({ ...me.data, admin: false }, "decide");
  return (
    <div className="frame">
      <header>
        <span className="brand">Otklik</span>
        <Sections decides={decides} />
      </header>
      <main>
        <Switch>
          <Route path="/">{decides ? <InboxPage shops={me.data.shops} /> : <Empty hint={t.frame.noInbox} />}</Route>
          <Route path="/search">
            <SearchPage shops={me.data.shops} />
          </Route>
          <Route path="/account">
            <AccountPage person={me.data} />
          </Route>
          <Redirect to="/" />
        </Switch>
      </main>
    </div>
  );
}
