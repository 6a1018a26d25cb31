// Draws the response surfaces and sweeps of an interference experiment from the data in the page.
const { design, runs, surfaces, effects } = JSON.parse(document.getElementById("data").textContent);
const root = document.getElementById("charts");
const together = design.scenario.nodes.find((node) => node.operators.includes(design.scenario.operators[0].name)).operators;
const names = design.scenario.operators.map((operator) => operator.name).filter((name) => together.includes(name));
const seen = (run, name) => run.measured.operators.find((operator) => operator.name === name);
const rateOf = (operator) => Object.values(operator.rates).reduce((sum, rate) => sum + rate, 0);
const neighbourMs = (run) => seen(run, names[1]).processingMs;
const MS = "processing time (ms)";

/** A cell for each rate and score, as dark as its time is long. */
function surface(grid, caption, rows, most) {
  const categories = (name, values) => axis(name, { type: "category", data: values.map(brief) });
  const cells = rows.flatMap((row, y) => row.map((ms, x) => [x, y, ms])).filter((cell) => !Number.isNaN(cell[2]));
  chart(grid, [caption, "Each cell is a time in ms, and is darker where that is longer."], categories("events a second", design.rates), [categories("balance score", design.balances)],
    [{ type: "heatmap", name: MS, data: cells, label: { show: design.rates.length <= 10, fontSize: 9, formatter: (cell) => cell.value[2].toFixed(1) } }], false,
    { visualMap: { show: false, min: 0, max: most, inRange: { color: ["#f7fbff", colour(0)] } }, legend: { show: false }, tooltip: { show: false } });
}

function responseSurfaces() {
  const measured = design.balances.map((balance) => design.rates.map((rate) =>
    mean(runs.filter((run) => run.rate === rate && run.balance === balance).map(neighbourMs))));
  const most = Math.max(...runs.map(neighbourMs));
  const grid = figures(root, "h2", "Measured and predicted, over the whole grid", `The mean processing time of ${names[1]} in ms, by the load on ${names[0]}.`);
  Object.entries({ Measured: measured, ...surfaces }).forEach(([name, rows]) => surface(grid, name, rows, most));
}

function sweeps() {
  const grid = figures(root, "h2", "Interference", "Each dot is the mean processing time of one operator in one run.");
  const against = (x) => names.map((name, i) => dots(name, runs.map((run) => [x(run), seen(run, name).processingMs]), colour(i), { symbolSize: 5 }));
  if (design.rates.length > 1) {
    chart(grid, ["By the node's rate", "The marks rise where the node has more work than its cap allows."], axis("events a second"), [axis(MS)], against((run) => names.reduce((sum, name) => sum + rateOf(seen(run, name)), 0)));
  }
  if (design.balances.length > 1) {
    chart(grid, ["By the balance score of " + names[0], "Further right, more partial matches are open."], logAxis("balance score"), [axis(MS)], against((run) => Math.max(1, seen(run, names[0]).balance)));
  }
}

/** The thesis's figures 4.1 and 4.2. Each curve is in percent of its own longest time, since the machines differ. */
function effect(parent, { input, table, held, ours, thesis }) {
  const curve = (points) => points.map((point) => [point.input, 100 * point.ms / Math.max(...points.map((each) => each.ms))]);
  chart(parent, [`The neighbour's time by ${input} (figure ${table})`, `Ours is at ${held}. A line that rises shows one operator slowing the other down.`],
    (table === "4.2" ? logAxis : axis)(input), [axis("time (% of its longest)", { min: 0, max: 100 })],
    [line("ours", curve(ours), colour(0), { showSymbol: true }), line("the thesis", curve(thesis), colour(1), { showSymbol: true })]);
}

if (effects.length > 0) {
  effect(lead, effects.at(-1));
  effects.slice(0, -1).forEach((other) => effect(figures(root, "h2", "The effect of the rate", "The thesis's curve scatters widely."), other));
} else if (runs.length > 0) {
  const operators = design.scenario.operators.map((operator) => operator.name);
  bars(lead, ["The time for an event, waiting included", "A higher bar is a slower operator. It is the mean of all runs."], "operator", operators, axis("latency (ms)"),
    [["latency", operators.map((name) => mean(runs.map((run) => seen(run, name).waitingMs + seen(run, name).processingMs)))]]);
}
if (runs.length > 0 && design.plan !== "plain") {
  if (design.plan === "grid") {
    responseSurfaces();
  }
  sweeps();
}
