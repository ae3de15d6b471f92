import { BLANKET, KETTLE, LAMP, ROBE } from "./demo-shop.ts";

const DRAWINGS: Record<string, string> = {
  [KETTLE]: `<path d="M200 95c50-5 50 70 8 72" fill="none"/><path d="m122 100-32-12 24 50"/>
    <path d="M125 80h70l18 110H107z"/><path d="M150 68h20v12h-20zM100 190h120v12H100z" fill="#8a8496"/>`,
  [BLANKET]: `<g fill="#c3c6cf"><rect x="75" y="162" width="170" height="40" rx="20"/>
    <rect x="80" y="122" width="160" height="40" rx="20"/><rect x="86" y="82" width="148" height="40" rx="20"/></g>
    <path d="M105 102h112M100 142h122M96 182h130" stroke-dasharray="4 12"/>`,
  [LAMP]: `<path d="m178 92 62-14 40 124H170z" fill="#fff3b0" stroke="none"/>
    <path d="M115 190c-25-90 20-135 70-125" fill="none"/><path d="M172 95c-8-55 55-68 72-18zM80 190h75v12H80z"/>`,
  [ROBE]: `<path d="m140 55-35 12-25 70 22 8 18-45-6 100h92l-6-100 18 45 22-8-25-70-35-12z" fill="#8fa9d6"/>
    <path d="m140 55 28 72m12-72-28 72m-34 3h84m-42 0-10 32m10-32 12 30" fill="none"/>`,
};
const PARCEL = `<path d="M105 105h110v97H105zM150 105h20v35h-20z" fill="#e0bd8b"/>`;
const WALLS = ["#dce8f2", "#f3e3d7", "#e0eedd"];

/** Stands in for a buyer's photo of the product. Each shot has its own wall and tilt. */
export function picture(productId: string, shot: number): string {
  const drawing = Object.hasOwn(DRAWINGS, productId) ? DRAWINGS[productId] : PARCEL;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="240" viewBox="0 0 320 240">
    <path d="M0 0h320v240H0z" fill="${WALLS[shot % WALLS.length]}"/>
    <g transform="rotate(${(shot % 3) * 7 - 5} 160 160)"><path d="M-60 200h440v100H-60z" fill="#c9a887"/>
    <g fill="#fffaf0" stroke="#4b4660" stroke-width="4" stroke-linejoin="round">${drawing}</g></g></svg>`;
}
