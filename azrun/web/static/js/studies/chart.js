// A line over positions of self-play, which follows its box's width and the colour scheme.
// Both axes begin at 0, so that noise stays small.

import { html, whole } from "../dom.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 });
const colour = (name, alpha = "") => () => getComputedStyle(document.body).getPropertyValue(name) + alpha;

export class Chart {
  #plot;
  #end = 1;
  #empty = html("p", { class: "soft empty" });

  /** Shares go from 0 to 1, and are shown as percentages. With `intervals`, two more columns bound the first. */
  constructor(root, label, tint, { shares = false, intervals = false } = {}) {
    const axis = { stroke: colour("--soft"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false } };
    const format = (value) => (shares ? `${Math.round(100 * value)}%` : value.toFixed(3));
    // Away from the pointer, the legend gives the latest value.
    const legend = (write) => (plot, value, series, index) => {
      const shown = index === null ? plot.data[series]?.findLast((it) => it !== null) : value;
      return shown == null ? "–" : write(shown);
    };
    const height = intervals ? 210 : 140;
    const bounds = intervals ? ["from", "to"].map((it) => ({ label: it, class: "bound", width: 0, points: { show: false }, value: legend(format) })) : [];
    const options = {
      width: root.clientWidth || 300,
      height,
      cursor: { y: false, drag: { x: false } },
      scales: {
        x: { time: false, range: () => [0, this.#end] },
        y: { range: (plot, least, most) => [0, shares ? 1 : 1.15 * most || 1] },
      },
      axes: [
        { ...axis, size: 26, space: 60, values: (_, ticks) => ticks.map(compact.format) },
        { ...axis, size: 46, ...(shares && { splits: [0, 0.5, 1], values: (_, ticks) => ticks.map(format) }) },
      ],
      series: [
        { label: "Positions", value: legend(whole) },
        {
          label,
          stroke: colour(tint),
          width: 2,
          spanGaps: true,
          points: { show: (plot) => intervals || plot.data[0].length < 3, size: 7, fill: colour(tint) },
          value: legend(format),
        },
        ...bounds,
      ],
      bands: intervals ? [{ series: [3, 2], fill: colour(tint, "30") }] : [],
    };
    root.append(this.#empty);
    this.#plot = new uPlot(options, options.series.map(() => []), root);
    const fit = () => root.clientWidth && this.#plot.setSize({ width: root.clientWidth, height });
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(root);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#plot.redraw());
  }

  show(end, positions, columns, whyEmpty) {
    this.#end = Math.max(end, 1, ...positions);
    this.#empty.textContent = columns.flat().some((value) => value !== null) ? "" : whyEmpty;
    this.#plot.setData([positions, ...columns]);
  }
}
