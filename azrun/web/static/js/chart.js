// A line chart over positions of self-play, which follows its box's width and the colour scheme.

import { html, whole } from "./dom.js";

const HEIGHT = 170;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 });
const colour = (name) => () => getComputedStyle(document.body).getPropertyValue(name);

export class Chart {
  #plot;
  #span = [0, 1];
  #empty = html("p", { class: "soft empty" });

  /** `lines` are [label, CSS variable]. Shares go from 0 to 1, and are shown as percentages. */
  constructor(root, lines, { shares = false, points = false } = {}) {
    const axis = { stroke: colour("--soft"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false } };
    const format = (value) => (shares ? `${Math.round(100 * value)}%` : value.toFixed(3));
    // Away from the pointer, the legend gives the latest value.
    const legend = (write) => (plot, value, series, index) => {
      const shown = index === null ? plot.data[series]?.findLast((it) => it !== null) : value;
      return shown == null ? "–" : write(shown);
    };
    const options = {
      width: root.clientWidth || 300,
      height: HEIGHT,
      cursor: { y: false, drag: { x: false } },
      scales: { x: { time: false, range: () => this.#span }, y: shares ? { range: [0, 1] } : {} },
      axes: [
        { ...axis, size: 26, space: 60, values: (_, ticks) => ticks.map(compact.format) },
        { ...axis, size: 46, ...(shares && { values: (_, ticks) => ticks.map(format) }) },
      ],
      series: [
        { label: "Positions", value: legend(whole) },
        ...lines.map(([label, name]) => ({
          label,
          stroke: colour(name),
          width: 2,
          spanGaps: true,
          points: { show: (plot) => points || plot.data[0].length < 3, size: 7, fill: colour(name) },
          value: legend(format),
        })),
      ],
    };
    root.append(this.#empty);
    this.#plot = new uPlot(options, [[], ...lines.map(() => [])], root);
    const fit = () => root.clientWidth && this.#plot.setSize({ width: root.clientWidth, height: HEIGHT });
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(root);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#plot.redraw());
  }

  show(span, positions, columns, whyEmpty) {
    this.#span = [span[0], Math.max(span[1], ...positions)];
    this.#empty.textContent = columns.flat().some((value) => value !== null) ? "" : whyEmpty;
    this.#plot.setData([positions, ...columns]);
  }
}
