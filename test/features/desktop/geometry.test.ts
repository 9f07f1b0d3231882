import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  area,
  contains,
  displayOf,
  halfOf,
  intersection,
  subtract,
  toDesktop,
  toPicture,
} from '../../../src/desktop/geometry.js';

const main = { x: 0, y: 0, width: 1920, height: 1080 };
const second = { x: -3840, y: -600, width: 3840, height: 2160 };
const frame = { region: second, width: 1568, height: 882 };
const seeded = { seed: 8 };
const between = (min: number, max: number) => fc.integer({ min, max });
const rects = fc.record({
  x: between(-30, 30),
  y: between(-30, 30),
  width: between(1, 60),
  height: between(1, 60),
});

test('a pixel of a scaled picture of a display at negative coordinates lands within 2 pixels', () => {
  expect(toDesktop(frame, { x: 784, y: 441 })).toEqual({ x: -1919, y: 481 });
  const property = fc.property(between(0, 3839), between(0, 2159), (right, down) => {
    const pixel = { x: Math.floor((right * 1568) / 3840), y: Math.floor((down * 882) / 2160) };
    const landed = toDesktop(frame, pixel);
    expect(Math.abs(landed.x - (right - 3840))).toBeLessThanOrEqual(2);
    expect(Math.abs(landed.y - (down - 600))).toBeLessThanOrEqual(2);
    expect(contains(second, landed)).toBe(true);
  });
  fc.assert(property, seeded);
});

test('a picture at twice the density maps back to points', () => {
  const dense = { region: { x: -500, y: 20, width: 400, height: 300 }, width: 800, height: 600 };
  expect(toDesktop(dense, { x: 799, y: 0 })).toEqual({ x: -101, y: 20 });
  expect(toPicture(dense, { x: -510, y: 30, width: 20, height: 5 })).toEqual({
    x: 0,
    y: 20,
    width: 20,
    height: 10,
  });
  expect(toPicture(dense, main)).toBeUndefined();
});

test('a window across two displays belongs to the one that holds more of it', () => {
  expect(displayOf({ x: -300, y: 0, width: 400, height: 300 }, [main, second])).toBe(second);
  expect(displayOf({ x: 5000, y: 0, width: 400, height: 300 }, [main, second])).toBeUndefined();
  expect(halfOf(second, 'right')).toEqual({ x: -1920, y: -600, width: 1920, height: 2160 });
});

test('subtracting leaves exactly what is not covered', () => {
  const property = fc.property(rects, rects, (rect, cover) => {
    const pieces = subtract(rect, cover);
    const left = pieces.reduce((sum, piece) => sum + area(intersection(piece, rect)), 0);
    expect(left).toBe(area(rect) - area(intersection(rect, cover)));
    expect(pieces.some((piece) => intersection(piece, cover))).toBe(false);
  });
  fc.assert(property, seeded);
});
