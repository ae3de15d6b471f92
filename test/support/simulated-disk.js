// What a disk holds for certain, kept in a folder of its own: for each file or folder, its contents at its last flush.
import fs from "node:fs";
import { join } from "node:path";

/** An inode's number is given out again after a deletion. */
export const identityOf = ({ ino, birthtimeNs }) => `${ino}-${birthtimeNs}`;
const statOf = (path) => fs.lstatSync(path, { bigint: true, throwIfNoEntry: false });

function listingOf(folder) {
  return fs.readdirSync(folder).flatMap((name) => {
    const stat = statOf(join(folder, name));
    return stat && !stat.isSocket() ? { name, id: identityOf(stat), isFolder: stat.isDirectory() } : [];
  });
}

/** Records a file's bytes, or a folder's names. */
export function recordFlushed(disk, path) {
  const stat = statOf(path);
  const partial = join(disk, "partial");
  if (stat.isDirectory()) fs.writeFileSync(partial, JSON.stringify(listingOf(path)));
  else fs.copyFileSync(path, partial);
  fs.renameSync(partial, join(disk, identityOf(stat)));
}

/** Starts the record afresh, with all that the folder holds now. */
export function recordAllFlushed(disk, folder) {
  fs.rmSync(disk, { recursive: true, force: true });
  fs.mkdirSync(disk);
  const record = (path) => {
    recordFlushed(disk, path);
    if (statOf(path).isDirectory()) for (const { name } of listingOf(path)) record(join(path, name));
  };
  record(folder);
}

/**
 * Throws away every write to the folder that was not flushed. With `keepNames`, files stay created, renamed and deleted,
 * as on a file system whose journal ran ahead of the data, so a file that was never flushed is left empty.
 */
export function dropUnflushed(disk, folder, { keepNames }) {
  const before = `${folder}.before`;
  fs.renameSync(folder, before);
  const flushed = (id) => fs.existsSync(join(disk, id));
  const flushedListing = (id) => (flushed(id) ? JSON.parse(fs.readFileSync(join(disk, id), "utf8")) : []);
  const rebuild = (path, folderId) => {
    fs.mkdirSync(join(folder, path), { mode: 0o700 });
    for (const { name, id, isFolder } of keepNames ? listingOf(join(before, path)) : flushedListing(folderId)) {
      if (isFolder) rebuild(join(path, name), id);
      else if (flushed(id)) fs.copyFileSync(join(disk, id), join(folder, path, name));
      else fs.writeFileSync(join(folder, path, name), "");
    }
  };
  rebuild("", identityOf(statOf(before)));
  fs.rmSync(before, { recursive: true });
}
