import { Refused, reloadPerson } from "../requests.ts";
import { language, named, t } from "../texts.ts";

interface Transfer {
  signal: AbortSignal;
  /** To upload. Without one, it is a download. */
  file?: File;
  onProgress?(share: number): void;
}

async function refusalOf({ status, response }: XMLHttpRequest): Promise<Refused> {
  const { error, message } = await new Response(response).json().catch(() => ({}));
  if (error === "unauthorized") void reloadPerson();
  return new Refused(status, error in t.errors ? named(t.errors, error) : (message ?? t.frame.offline));
}

/** Undefined once it is cancelled. It is no `fetch`, which tells nothing of an upload's progress. */
export function transfer(url: string, { signal, file, onProgress }: Transfer) {
  return new Promise<XMLHttpRequest | undefined>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(file ? "POST" : "GET", url);
    request.responseType = "blob";
    request.setRequestHeader("accept-language", language);
    if (file) request.setRequestHeader("content-type", "application/octet-stream");
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onload = () => (request.status < 300 ? resolve(request) : refusalOf(request).then(reject));
    request.onerror = () => reject(new Refused(0, t.frame.offline));
    request.onabort = () => resolve(undefined);
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** Hands a download to the browser, under the name that the server gave it. */
export function save(request: XMLHttpRequest): void {
  const [, name = ""] = request.getResponseHeader("content-disposition")?.split("''") ?? [];
  const href = URL.createObjectURL(request.response);
  Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
  // The browser reads the file after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
