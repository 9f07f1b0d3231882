export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** In desktop coordinates, which are negative left of and above the main display. */
export interface Rect extends Point, Size {}

/** A picture of `region`, at any scale. */
export interface Frame extends Size {
  region: Rect;
}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function centre({ x, y, width, height }: Rect): Point {
  return { x: Math.floor(x + width / 2), y: Math.floor(y + height / 2) };
}

export function area(rect: Rect | undefined): number {
  return rect ? rect.width * rect.height : 0;
}

export function intersection(left: Rect, right: Rect): Rect | undefined {
  const x = Math.max(left.x, right.x);
  const y = Math.max(left.y, right.y);
  const width = Math.min(left.x + left.width, right.x + right.width) - x;
  const height = Math.min(left.y + left.height, right.y + right.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** What is left of `rect` around `cover`. */
export function subtract(rect: Rect, cover: Rect): Rect[] {
  const hole = intersection(rect, cover);
  if (!hole) return [rect];
  const right = hole.x + hole.width;
  const bottom = hole.y + hole.height;
  return [
    { ...rect, height: hole.y - rect.y },
    { ...rect, y: bottom, height: rect.y + rect.height - bottom },
    { ...hole, x: rect.x, width: hole.x - rect.x },
    { ...hole, x: right, width: rect.x + rect.width - right },
  ].filter((piece) => area(piece) > 0);
}

export function isNear(left: Rect, right: Rect, tolerance: number): boolean {
  const sides = ['x', 'y', 'width', 'height'] as const;
  return sides.every((side) => Math.abs(left[side] - right[side]) <= tolerance);
}

/** The display that holds most of `rect`, if any of it is on one. */
export function displayOf<Display extends Rect>(
  rect: Rect,
  displays: Display[],
): Display | undefined {
  const shared = (display: Display): number => area(intersection(rect, display));
  return displays.filter(shared).sort((left, right) => shared(right) - shared(left))[0];
}

/** The desktop point under the middle of a picture's pixel. */
export function toDesktop({ region, width, height }: Frame, pixel: Point): Point {
  return {
    x: region.x + Math.floor(((pixel.x + 0.5) * region.width) / width),
    y: region.y + Math.floor(((pixel.y + 0.5) * region.height) / height),
  };
}

/** The pixels that show any of `rect`, or undefined if it is outside the picture. */
export function toPicture({ region, width, height }: Frame, rect: Rect): Rect | undefined {
  const shown = intersection(region, rect);
  if (!shown) return undefined;
  const column = (x: number): number => ((x - region.x) * width) / region.width;
  const row = (y: number): number => ((y - region.y) * height) / region.height;
  const x = Math.floor(column(shown.x));
  const y = Math.floor(row(shown.y));
  return {
    x,
    y,
    width: Math.ceil(column(shown.x + shown.width)) - x,
    height: Math.ceil(row(shown.y + shown.height)) - y,
  };
}

export const SIDES = ['left', 'right', 'top', 'bottom'] as const;

export function halfOf({ x, y, width, height }: Rect, side: (typeof SIDES)[number]): Rect {
  const halfWidth = Math.floor(width / 2);
  const halfHeight = Math.floor(height / 2);
  return {
    left: { x, y, width: halfWidth, height },
    right: { x: x + halfWidth, y, width: width - halfWidth, height },
    top: { x, y, width, height: halfHeight },
    bottom: { x, y: y + halfHeight, width, height: height - halfHeight },
  }[side];
}

export function formatRect({ x, y, width, height }: Rect): string {
  return `${x},${y},${width},${height}`;
}
