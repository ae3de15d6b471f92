import { useEffect, useRef } from "react";
import { Link } from "wouter";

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
    link?.parentElement?.scrollTo({ left: link.offsetLeft - innerWidth / 2 });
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
