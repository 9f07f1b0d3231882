import { distance } from 'fastest-levenshtein';
import { Failure } from '../../lib/failure.js';
import { shorten } from '../../lib/text.js';

const TABLE_SIZE = 1 << 20;
const FINALISTS = 20;
const COMPARED_CHARACTERS = 2000;
const SHOWN_LINES = 30;
const SHOWN_LINE_LENGTH = 300;

interface Place {
  start: number;
  score: number;
}

/** Text that is not in a file. Its message quotes nothing from that file. */
export class NoMatch extends Failure {
  constructor(
    message: string,
    private readonly lines: string[],
    private readonly wanted: string[],
  ) {
    super('no_match', message);
  }

  /** The same failure, with the passage of the file that is most like the wanted lines. */
  withClosest(): Failure {
    return new Failure(this.code, `${this.message}\n${describeClosest(this.lines, this.wanted)}`);
  }
}

function describeClosest(lines: string[], wanted: string[]): string {
  const comparable = (some: string[]): string => some.join('\n').slice(0, COMPARED_CHARACTERS);
  const [best] = likelyPlaces(lines, wanted)
    .map(({ start }) => ({ start, text: lines.slice(start, start + wanted.length) }))
    .map((place) => ({ ...place, edits: distance(comparable(place.text), comparable(wanted)) }))
    .sort((left, right) => left.edits - right.edits);
  if (!best) return 'Nothing like it is in the file. Read the file again.';
  return `The closest text, at line ${best.start + 1}, is:\n${quote(best.text)}`;
}

export function quote(lines: string[]): string {
  const shown = lines.slice(0, SHOWN_LINES).map((line) => shorten(line, SHOWN_LINE_LENGTH));
  return [...shown, ...(lines.length > SHOWN_LINES ? ['…'] : [])].join('\n');
}

/** Ranks each run of lines by the three-letter pieces that it shares with the wanted ones, in one pass. */
function likelyPlaces(lines: string[], wanted: string[]): Place[] {
  const isWanted = new Uint8Array(TABLE_SIZE);
  let wantedPieces = 0;
  for (const line of wanted) {
    wantedPieces += countPieces(line, (piece) => (isWanted[piece] = 1));
  }
  const hits = lines.map((line) => countPieces(line, (piece) => isWanted[piece] ?? 0));

  const places: Place[] = [];
  let shared = 0;
  let length = 0;
  for (const [end, line] of lines.entries()) {
    const before = end - wanted.length;
    shared += (hits[end] ?? 0) - (hits[before] ?? 0);
    length += line.length - (lines[before]?.length ?? 0);
    if (shared * 3 <= wantedPieces) continue;
    const score = Math.min(shared, wantedPieces) / (wantedPieces + length / 4);
    if (score <= (places[FINALISTS - 1]?.score ?? 0)) continue;
    places.push({ start: Math.max(0, before + 1), score });
    places.sort((left, right) => right.score - left.score).splice(FINALISTS);
  }
  return places;
}

function countPieces(line: string, weigh: (piece: number) => number): number {
  const text = line.trim().toLowerCase();
  let count = 0;
  for (let index = 2; index < text.length; index += 1) {
    const pair = text.charCodeAt(index - 2) * 101 + text.charCodeAt(index - 1);
    count += weigh((pair * 101 + text.charCodeAt(index)) % TABLE_SIZE);
  }
  return count;
}
