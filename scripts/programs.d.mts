interface Program {
  readonly setting?: string;
  readonly names: readonly string[];
}
export const PROGRAMS: Readonly<Record<"chromium" | "redis" | "libreOffice", Program>>;
export function findProgram(program: Program): string | undefined;
