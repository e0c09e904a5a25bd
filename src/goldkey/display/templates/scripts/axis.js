// One side of a heat map. Where cells outnumber pixels, several make one tile.

const MOST_TILES = 125;
const NAME_PIXELS = 15;

/** The rows or the columns in view: at most `span` of `total`, around `centre`, and their pixels. */
class Axis {
  constructor(total, span, centre, start, room, largestCell) {
    this.count = Math.min(total, span);
    this.first = clamp(centre - (this.count >> 1), 0, total - this.count);
    this.perTile = Math.ceil(this.count / MOST_TILES);
    this.size = Math.min(room / this.count, largestCell);
    this.start = start;
    this.end = start + this.count * this.size;
  }

  places = () => range(this.count).map((offset) => this.first + offset);
  holds = (place) => place >= this.first && place < this.first + this.count;
  tile = (place) => Math.floor((place - this.first) / this.perTile);
  middle = (place) => this.start + (place - this.first + 0.5) * this.size;
  placeAt = (pixel) => this.first + Math.floor((pixel - this.start) / this.size);
  /** As many as have room for their names. */
  named = () =>
    this.places().filter((_, offset) => offset % Math.ceil(NAME_PIXELS / this.size) === 0);

  edges(place) {
    const edge = (tile) =>
      Math.round(Math.min(this.start + tile * this.perTile * this.size, this.end));
    return [edge(this.tile(place)), edge(this.tile(place) + 1)];
  }
}
