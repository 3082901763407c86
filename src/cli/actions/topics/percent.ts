/** To one decimal place: `percent(0.8667)` is 86.7. */
export function percent(share: number): number {
  return Math.round(1000 * share) / 10;
}
