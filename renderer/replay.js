// Replays the steps that Python recorded, on flat arrays in numpy's element order.
import { arithmetic } from "./arithmetic.js";

export const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);

// For each element of `to`, the element of `from` that broadcasting puts there.
function broadcastPlaces(from, to) {
  const places = new Int32Array(sizeOf(to));
  for (let back = 1, stride = 1, block = 1; back <= from.length; back++) {
    const length = to.at(-back);
    if (from.at(-back) > 1) {
      for (let i = 0; i < places.length; i++) places[i] += (Math.floor(i / block) % length) * stride;
      stride *= length;
    }
    block *= length;
  }
  return places;
}

export class Replay {
  constructor(steps) {
    this.steps = steps;
    this.arrays = steps.map((step) => (step.op ? new Float64Array(sizeOf(step.shape)) : Float64Array.from(step.values)));
    this.places = new Map();
  }

  moves = (step) => Boolean(this.steps[step].op);
  number = (step) => this.arrays[step][0];
  element = (step, shape, i) => this.arrays[step][this.placesFor(step, shape)[i]];

  placesFor(step, shape) {
    const key = `${this.steps[step].shape}>${shape}`;
    if (!this.places.has(key)) this.places.set(key, broadcastPlaces(this.steps[step].shape, shape));
    return this.places.get(key);
  }

  // A step's values, spread over `shape` and passed through `convert`.
  read(step, shape, convert = (value) => value) {
    const [values, places] = [this.arrays[step], this.placesFor(step, shape)];
    const spread = new Float64Array(places.length);
    for (let i = 0; i < spread.length; i++) spread[i] = convert(values[places[i]]);
    return spread;
  }

  run(order, sliders) {
    for (const step of order) {
      const { op, args, detail, shape } = this.steps[step];
      const [out, inputs] = [this.arrays[step], args.map((arg) => this.arrays[arg])];
      if (op === "slider") out[0] = sliders[detail];
      else if (op === "gather") gather(out, inputs, detail);
      else if (op === "reduce" || op === "accumulate") fold(out, inputs[0], op === "reduce", ...detail);
      else elementwise(out, arithmetic[op], inputs, args.map((arg) => this.placesFor(arg, shape)));
    }
  }
}

function elementwise(out, operation, [a, b, c], [inA, inB, inC]) {
  if (c) for (let i = 0; i < out.length; i++) out[i] = operation(a[inA[i]], b[inB[i]], c[inC[i]]);
  else if (b) for (let i = 0; i < out.length; i++) out[i] = operation(a[inA[i]], b[inB[i]]);
  else for (let i = 0; i < out.length; i++) out[i] = operation(a[i]);
}

function gather(out, inputs, order) {
  const joined = order ? new Float64Array(inputs.reduce((n, input) => n + input.length, 0)) : out;
  inputs.reduce((start, input) => (joined.set(input, start), start + input.length), 0);
  order?.forEach((place, i) => (out[i] = joined[place]));
}

// Combines along an axis of `length` elements that lie `stride` apart.
function fold(out, input, totalsOnly, name, length, stride) {
  const operation = arithmetic[name];
  for (let lane = 0; lane < input.length / length; lane++) {
    const start = Math.floor(lane / stride) * length * stride + (lane % stride);
    let total = input[start];
    for (let k = 0; k < length; k++) {
      if (k) total = operation(total, input[start + k * stride]);
      out[totalsOnly ? lane : start + k * stride] = total;
    }
  }
}
