import { Anchor, Group } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { CaseDetails } from "../../api/case-details.ts";
import { reach } from "../requests.ts";
import { words } from "./texts.ts";

type Files = CaseDetails["attachments"];

/** An element is not told why its file failed, so the file is then asked for again, for the reason. */
function Attachment({ kind, url, number }: Files[number] & { number: number }) {
  const asking = useMutation({ mutationFn: () => reach(url) });
  const title = `${words.files[kind]} ${number}`;
  const onError = () => asking.mutate();
  if (asking.error) return <span className="quiet">{`${title}. ${asking.error.message}`}</span>;
  if (kind === "file" || !asking.isIdle) {
    return (
      <Anchor href={url} target="_blank" size="sm" underline="always">
        {`${words.download}: ${title}`}
      </Anchor>
    );
  }
  if (kind === "video") {
    // biome-ignore lint/a11y/useMediaCaption: a buyer's video has none.
    return <video src={url} aria-label={title} className="video" controls preload="none" onError={onError} />;
  }
  return (
    <Anchor href={url} target="_blank">
      <img src={url} alt={title} className="photo attached" loading="lazy" onError={onError} />
    </Anchor>
  );
}

export function Attachments({ files }: { files: Files }) {
  if (files.length === 0) return null;
  return (
    <Group gap="xs">
      {files.map((file, index) => (
        <Attachment key={file.url} {...file} number={index + 1} />
      ))}
    </Group>
  );
}
