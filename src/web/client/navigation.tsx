import type { ReactNode } from "react";
import type { Section } from "./sections.ts";
import { Tabs } from "./tabs.tsx";
import { t } from "./texts.ts";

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
