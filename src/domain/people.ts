export const ROLES = ["owner", "manager", "analyst"] as const;
export type Role = (typeof ROLES)[number];

/**
 * `see` shows a shop's state and figures, `decide` answers buyers, and `manage` changes shops, people and settings.
 * `operate` reaches the server's own files, so only the command line has it.
 */
export type Permission = "see" | "decide" | "analyse" | "manage" | "admin" | "operate";

const ROLES_WITH: Record<Permission, readonly Role[]> = {
  see: ROLES,
  decide: ["owner", "manager"],
  analyse: ["owner", "analyst"],
  manage: ["owner"],
  // An admin belongs to the installation, so no role in a workspace grants this.
  admin: [],
  operate: [],
};

export function rolesWith(permission: Permission): readonly Role[] {
  return ROLES_WITH[permission];
}

export function may({ role, admin }: { role: Role; admin: boolean }, permission: Permission): boolean {
  return permission === "admin" ? admin : ROLES_WITH[permission].includes(role);
}

export const LONGEST_NAME = 60;
