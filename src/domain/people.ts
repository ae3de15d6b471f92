export const ROLES = ["owner", "manager", "analyst"] as const;
export type Role = (typeof ROLES)[number];

/**
 * `see` shows a shop's state and figures, `decide` answers buyers, and `manage` changes shops, people and settings.
 * `refund` decides return claims, which a manager may only once an owner has let them. `operate` reaches the server's own files, so only the command line has it.
 */
export type Permission = "see" | "decide" | "refund" | "analyse" | "manage" | "admin" | "operate";

const ROLES_WITH: Record<Permission, readonly Role[]> = {
  see: ROLES,
  decide: ["owner", "manager"],
  refund: ["owner", "manager"],
  analyse: ["owner", "analyst"],
  manage: ["owner"],
  // An admin belongs to the installation, so no role in a workspace grants this.
  admin: [],
  operate: [],
};

export function rolesWith(permission: Permission): readonly Role[] {
  return ROLES_WITH[permission];
}

export function may(person: { role: Role; admin: boolean; decidesClaims?: boolean }, permission: Permission): boolean {
  if (permission === "refund" && person.role === "manager") return person.decidesClaims === true;
  return permission === "admin" ? person.admin : ROLES_WITH[permission].includes(person.role);
}

export const LONGEST_NAME = 60;
