import { button, byId, element, syncList } from "./dom.js";
import { t } from "./language.js";
import { toast } from "./notices.js";

const toBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** Wires up the paperclip and returns the function that shows the samples. */
export function mountAttachments(send) {
  const picker = byId("file");
  let maxSize;

  async function attach(name, loading) {
    byId("attach").close();
    try {
      const file = await loading;
      // A bot learns only the size of a file that it may not download.
      const content = file.size > maxSize ? { base64: "", size: file.size } : { base64: await toBase64(file) };
      await send({ name, ...content });
    } catch (error) {
      toast(error.message);
    }
  }

  function drawSample(name) {
    const href = `/api/samples/${name}`;
    const load = async () => (await fetch(href)).blob();
    return element(
      "div",
      { className: "row" },
      button(name, () => attach(name, load()), { className: "choice" }),
      element("a", { href, download: name, textContent: t("Download") }),
    );
  }

  byId("choose-file").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const [file] = picker.files;
    if (file) await attach(file.name, file);
    picker.value = "";
  });

  return (samples, limit) => {
    maxSize = limit;
    syncList(byId("samples"), samples, drawSample);
  };
}
