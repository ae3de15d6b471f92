import { picture } from "../page/pictures.ts";

/** For the APIs whose documents allow only JPEG and PNG. */
export async function photoResponse(productId: string, shot: number): Promise<Response> {
  const { renderAsync } = await import("@resvg/resvg-js");
  const image = await renderAsync(picture(productId, shot), { font: { loadSystemFonts: false } });
  return new Response(new Uint8Array(image.asPng()), { headers: { "Content-Type": "image/png" } });
}
