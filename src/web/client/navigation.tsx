import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import type { Section } from "./sections.ts";
import { t } from "./texts.ts";

interface Tab {
  href: string;
  title: string;
  isOpen: boolean;
}

/** A row of links, which scrolls on a narrow screen. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  const open = useRef<HTMLAnchorElement>(null);
  const openHref = tabs.find(({ isOpen }) => isOpen)?.href;
  useEffect(() => {
    const link = openHref === undefined ? null : open.current;
    // `scrollIntoView` would also move the point from which Tab goes on.
    link?.parentElement?.scrollTo({ left: link.offsetLeft - innerWidth / 3 });
  }, [openHref]);
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ href, title, isOpen }) => (
        <Link key={href} href={href} ref={isOpen ? open : undefined} aria-current={isOpen ? "page" : undefined}>
          {title}
        </Link>
      ))}
    </nav>
  );
}

export function Navigation({
  work,
  settings,
  open,
  children,
}: {
  work: Section[];
  settings: Section[];
  open: Section;
  children: ReactNode;
}) {
  const tabOf = (section: Section) => ({
    href: section.path,
    title: t.sections[section.name],
    isOpen: section === open,
  });
  const inSettings = settings.includes(open);
  const toSettings = { href: settings[0]?.path ?? "", title: t.frame.settings, isOpen: inSettings };
  return (
    <header>
      <div className="bar">
        <span className="brand">Otklik</span>
        <Tabs label={t.frame.sections} tabs={[...work.map(tabOf), toSettings]} />
      </div>
      {inSettings && (
        <div className="bar second">
          <Tabs label={t.frame.settings} tabs={settings.map(tabOf)} />
        </div>
      )}
      {children}
    </header>
  );
}
