/** A cell that can't be right as it stands. */
export interface Breach {
  readonly field: string;
  readonly item?: number | undefined;
  readonly start?: number | undefined;
  readonly reason: string;
}
