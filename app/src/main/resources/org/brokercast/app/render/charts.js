// Builds elements and charts. Text from the data is set as text, or drawn on a canvas, and is never parsed as HTML.
"use strict";

// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];
const colour = (index) => COLOURS[index % COLOURS.length];
// Each colour has a shape and a line of its own, so that no chart depends on colour.
const SYMBOLS = ["circle", "triangle", "rect", "diamond", "pin", "arrow", "emptyCircle"];
const STROKES = ["solid", [8, 4], [2, 3], [12, 3, 2, 3], [4, 6], [16, 4], [1, 5]];
const lead = document.getElementById("lead");
const unique = (values) => [...new Set(values)];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const brief = (value) => (typeof value === "number" ? String(Number(value.toPrecision(3))) : "-");
const capPhrase = (cap) => (cap === "none" ? "uncapped" : "at " + cap.replace(/^[\d.]+/, "$& %").replace("@even", ", evenly").replace("@", " with periods of "));

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, className && { className }));
}

function table(parent, header, rows) {
  const body = add(add(parent, "div", "", "scroll"), "table");
  [header, ...rows].forEach((cells, i) => {
    const row = add(body, "tr");
    cells.forEach((cell) => add(row, i === 0 ? "th" : "td", cell, "short"));
  });
}

/** A heading, a sentence, and a grid for charts. */
function figures(parent, tag, title, text) {
  add(parent, tag, title);
  add(parent, "p", text);
  return add(parent, "div", "", "figures");
}

const axis = (name, more = {}) => ({ type: "value", name, nameLocation: "middle", ...more });
const logAxis = (name, more = {}) => axis(name, { type: "log", ...more });
const line = (name, data, color, more = {}) => ({
  type: "line", name, data, color, showSymbol: false, symbolSize: 7, symbol: SYMBOLS[COLOURS.indexOf(color)], ...more,
  lineStyle: { type: STROKES[COLOURS.indexOf(color)], ...more.lineStyle },
});
const dots = (name, data, color, more = {}) => ({ type: "scatter", name, data, color, symbolSize: 7, symbol: SYMBOLS[COLOURS.indexOf(color)], ...more });
const dashed = (name, data, color = "#777") => line(name, data, color, { symbol: "none", lineStyle: { type: "dashed", width: 1 } });

const resizing = new ResizeObserver((entries) => entries.forEach((entry) => echarts.getInstanceByDom(entry.target)?.resize()));

/** A chart under its caption, and under a sentence on how to read it. */
function chart(parent, [caption, reading], x, ys, series, wide = false, more = {}) {
  const figure = add(parent, "figure", "", wide ? "wide" : "");
  add(add(figure, "figcaption", caption), "small", reading);
  const box = add(figure, "div", "", "chart");
  Object.assign(box, { role: "img", ariaLabel: caption });
  const point = (item) => (item.seriesName + "\n" + [item.value].flat().map(brief).join(", ")).replace(/[{}|]/g, " ");
  echarts.init(box, null, { devicePixelRatio: 2 }).setOption({
    animation: false,
    grid: { left: (ys[0].nameGap ?? 42) + 16, right: ys.length > 1 ? 54 : 20, top: 38, bottom: 44 },
    legend: { type: "scroll", top: 4, data: unique(series.map((each) => each.name)) },
    tooltip: { renderMode: "richText", confine: true, formatter: point },
    xAxis: { nameGap: 27, axisLine: { onZero: false }, axisLabel: { hideOverlap: true }, ...x },
    yAxis: ys.map((y, i) => ({ nameGap: 42, splitLine: { show: i === 0 }, ...y })),
    series,
    ...more,
  });
  resizing.observe(box);
}

/** Bars for some names. Each series is its name and its values, and has a hatching of its own. */
function bars(parent, caption, nameAxis, names, valueAxis, series, more = {}) {
  const label = { show: true, position: more.stack ? "inside" : "top", formatter: (bar) => (bar.value ? brief(bar.value) : ""), backgroundColor: "#fff", color: "#1d2530", padding: 2 };
  chart(parent, caption, axis(nameAxis, { type: "category", data: names, axisLabel: { interval: 0, width: 300 / names.length, overflow: "truncate", fontSize: 11 } }), [valueAxis],
    series.map(([name, data], i) => ({ type: "bar", name, data, color: colour(i), barMaxWidth: 70, label, ...more })), false,
    { aria: { enabled: true, label: { enabled: false }, decal: { show: series.length > 1 } } });
}

/** A choice among items, of which one is drawn at a time, so that a large campaign's page stays quick. */
function chooser(parent, label, items, titleOf, draw) {
  const select = add(add(Object.assign(add(parent, "p"), { hidden: items.length < 2 }), "label", label + " "), "select");
  items.forEach((item) => add(select, "option", titleOf(item)));
  const view = add(parent, "div");
  select.onchange = () => {
    view.querySelectorAll(".chart").forEach((box) => {
      resizing.unobserve(box);
      echarts.dispose(box);
    });
    view.replaceChildren();
    draw(view, items[select.selectedIndex]);
  };
  select.onchange();
}

/** Pairs of a true and a predicted latency, beside the line on which they would be equal. */
function predictions(grid, caption, pairs) {
  const shown = pairs.map((pair) => pair.map((ms) => Math.max(ms, 0.001)));
  const range = {
    min: 10 ** Math.floor(Math.log10(Math.min(...shown.flat(), 1))),
    max: 10 ** Math.ceil(Math.log10(Math.max(...shown.flat(), 1.1))),
  };
  chart(grid, [caption, "Each dot is one operation that the model had not seen. The nearer it lies to the dashed line, the better it was predicted."], logAxis("true latency (ms)", range), [logAxis("predicted latency (ms)", range)], [
    dots("held-out operations", shown, colour(0), { symbolSize: 4, itemStyle: { opacity: 0.35 } }),
    dashed("equal", [[range.min, range.min], [range.max, range.max]]),
  ]);
}

/** The area between two curves. */
function band(name, low, high, color) {
  const outline = [...low, ...[...high].reverse()];
  return {
    type: "custom", name, color, silent: true, clip: true, data: outline, encode: { x: 0, y: 1 },
    renderItem: (params, api) => params.dataIndex > 0 ? null : {
      type: "polygon",
      shape: { points: outline.map((point) => api.coord(point)) },
      style: { fill: color, stroke: color, lineWidth: low.length === 1 ? 8 : 0, opacity: 0.16 },
    },
  };
}

const HISTOGRAM = "The higher a curve, the more operations took that long. The time axis is logarithmic.";
const histogram = (name, bins, color) => line(name, bins, color, { step: "middle", areaStyle: { opacity: 0.08 } });

document.querySelectorAll("td").forEach((cell) => cell.classList.add(cell.textContent.length > 32 ? "long" : "short"));
