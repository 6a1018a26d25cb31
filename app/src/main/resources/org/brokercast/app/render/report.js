// Draws a campaign's charts from the data in the page.
const data = JSON.parse(document.getElementById("data").textContent);
const root = document.getElementById("charts");
const caps = unique(data.cells.map((each) => each.cell.cap));

/** One broker's forecasts and recorded cases at one threshold. Where repeats asked the same question, their mean. */
function probabilitySeries(broker, cells, withinMs) {
  const own = cells.filter((each) => each.cell.broker === broker);
  const forecasts = own.flatMap((each) => each.forecasts).filter((f) => f.withinMs === withinMs);
  const clients = unique(forecasts.map((f) => f.clients)).sort((a, b) => a - b);
  const curve = (key) => clients.map((n) => [n, mean(forecasts.filter((f) => f.clients === n).map((f) => 100 * f[key]))]);
  const color = colour(data.brokers.indexOf(broker));
  const measured = own.flatMap((each) => each.plots.measured).filter((point) => point.withinMs === withinMs);
  return clients.length === 0 ? [] : [
    line(broker, curve("probability"), color, { showSymbol: true }),
    band(broker, curve("low"), curve("high"), color),
    dots(broker, measured.map((point) => [point.clients, 100 * point.probability]), color, { itemStyle: { opacity: 0.45 } }),
  ];
}

function probabilities(view, cap, most = Infinity) {
  const cells = data.cells.filter((each) => each.cell.cap === cap);
  const grid = add(view, "div", "", "figures");
  unique(cells.flatMap((each) => each.forecasts.map((f) => f.withinMs))).sort((a, b) => b - a).slice(0, most).reverse().forEach((withinMs) =>
    chart(grid, ["Sessions within " + withinMs + " ms, " + capPhrase(cap), "Where a line falls, the broker has more clients than it can serve in time."],
      axis("clients"), [axis("sessions in time (%)", { min: 0, max: 100 })],
      data.brokers.flatMap((broker) => probabilitySeries(broker, cells, withinMs))));
}

function sprt(grid, caption, path) {
  const end = Math.max(1, path.steps[path.steps.length - 1][0]);
  chart(grid, [caption, "Each sample adds evidence for or against. The test ends where a line reaches the upper bound, a pass, or the lower one, a fail."],
    axis("samples taken", { minInterval: 1 }), [axis("evidence (points)")], [
    ...path.rivals.map((rival, i) => line("against " + brief(100 * rival) + " % in time", path.steps.map((step) => [step[0], step[i + 1]]), colour(5 * i))),
    dashed("holds", [[0, path.upper], [end, path.upper]], colour(2)),
    dashed("fails", [[0, path.lower], [end, path.lower]], colour(1)),
  ]);
}

function latencies(view, cell) {
  const grid = figures(view, "h3", "Latency per operation",
    "These are the operations that succeeded in " + (cell.ranked ? "the run that is ranked." : "all measurements.")
      + " Half of them were faster than p50, and 99 % faster than p99. A dash stands for a percentile of too few operations.");
  chart(grid, ["How long operations took", HISTOGRAM], logAxis("latency (ms)"), [axis("operations (%)")],
    Object.entries(cell.plots.histograms).map(([name, bins], i) => histogram(name, bins, colour(i))));
  table(add(grid, "figure"), ["operation", "count", "failed", "p50 ms", "p95 ms", "p99 ms", "max ms"],
    Object.entries(cell.operations).map(([name, s]) => [name, s.count, s.failed, ...[s.p50Ms, s.p95Ms, s.p99Ms, s.maxMs].map(brief)]));
}

function overTime(view, cell) {
  const grid = figures(view, "h3", "Over time", cell.training ? "These are the measurements that the forecasts rest on. The load changes every few seconds." : "This is the run that is ranked.");
  const moments = cell.plots.timeline;
  const of = (key) => moments.map((moment) => [moment.seconds, moment[key] ?? null]);
  const time = axis("time (s)", { max: Math.ceil(moments[moments.length - 1].seconds) });
  chart(grid, ["Latency", "The lines jump where the broker is overloaded, and have gaps where it answered too few operations. The axis is logarithmic."], time, [logAxis("latency (ms)")], [line("p50", of("p50Ms"), colour(0)), line("p99", of("p99Ms"), colour(1))]);
  chart(grid, ["The load", "Operations pile up, unanswered, when the broker falls behind its clients."], time, [axis("unanswered operations"), axis("clients")],
    [line("unanswered operations", of("activeRequests"), colour(0)), line("clients", of("clients"), colour(6), { yAxisIndex: 1 })]);
  if (moments.some((moment) => typeof moment.cpuPercent === "number")) {
    const cap = parseFloat(cell.cell.cap);
    chart(grid, ["Broker CPU", "A broker that reaches its cap is stopped for a moment, and its clients wait."], time, [axis("CPU (% of a core)")],
      [line("used", of("cpuPercent"), colour(0)), ...(cap ? [dashed("cap", [[0, cap], [time.max, cap]])] : [])]);
  }
}

function model(view, cell) {
  if (!cell.training) {
    return;
  }
  const grid = figures(view, "h3", "The model behind the forecasts", cell.tested?.text ?? "No forecast was tested on the broker.");
  predictions(grid, "Predicted against true latency, by the " + cell.training.model + " model", cell.plots.predictions);
  if (cell.tested) {
    sprt(grid, "The test of one forecast on the broker", cell.tested.path);
  }
}

/** The runs by which the quick start confirmed its capacity. */
function capacity({ requirement, seen }) {
  const points = (met) => seen.steps.filter((step) => step.met === met).map((step) => [step.clients, 100 * step.share]);
  const clients = seen.steps.map((step) => step.clients);
  const [from, to] = [Math.floor(0.9 * Math.min(...clients)), Math.ceil(1.1 * Math.max(...clients))];
  chart(lead, ["The runs on the broker", "Each mark is one run. The capacity lies where the marks fall below the dashed line."],
    axis("clients", { min: from, max: to }), [axis("within " + requirement.withinMs + " ms (%)", { scale: true, max: 100 })], [
      dots("met", points(true), colour(0), { symbolSize: 12 }),
      dots("missed", points(false), colour(1), { symbolSize: 12 }),
      dashed("required", [from, to].map((x) => [x, 100 * requirement.probability])),
    ]);
}

/** The first figure in which brokers differ, which is the one that a choice rests on. */
function deciding(view, ranking) {
  const shown = ranking.figures.find((each) => each.differences.length > 0) ?? ranking.figures.find((each) => each.figure.name.endsWith("p99")) ?? ranking.figures[0];
  const { name, unit, moreIsBetter } = shown.figure;
  const meaning = name.replace(/(\w+) p(\d+)/, "The time within which $2 % of the $1 operations are answered");
  bars(view, [meaning[0].toUpperCase() + meaning.slice(1) + ", " + capPhrase(ranking.cap), "A " + (moreIsBetter ? "higher" : "lower") + " bar is better. " + (shown.differences.length > 0 ? "This figure tells the brokers apart." : "No difference here is more than chance.")],
    "broker", Object.keys(shown.estimates), axis(name + " (" + unit + ")"), [[name, Object.values(shown.estimates).map((estimate) => estimate.value)]]);
}

/** One line for each broker, over all caps. `of` gives a broker's value under a cap, and `also` one more that is drawn hollow. */
function overCaps(caption, name, of, also = () => null) {
  const names = data.rankings.map((ranking) => ranking.cap);
  chart(lead, caption, axis("cap", { type: "category", data: names.map((cap) => capPhrase(cap).replace("at ", "")) }), [logAxis(name, { nameGap: 48 })],
    data.brokers.flatMap((broker, i) => [
      line(broker, names.map((cap) => of(broker, cap) ?? null), colour(i), { showSymbol: true, symbolSize: 9 }),
      dots(broker, names.map((cap) => also(broker, cap) ?? null), colour(i), { symbolSize: 16, itemStyle: { color: "transparent", borderColor: colour(i), borderWidth: 1 } }),
    ]));
}

const carried = (broker, cap) => data.capacities.find((each) => each.broker === broker && each.cap === cap);
const median = (broker, cap) => data.rankings.find((ranking) => ranking.cap === cap).figures.find((each) => each.figure.name === "publish p50")?.estimates[broker]?.value;
const rankings = data.rankings.filter((ranking) => ranking.figures.length > 0);
if (rankings.length > 1 && data.capacities.some((each) => each.seen >= 1 || each.forecast?.clients >= 1)) {
  overCaps(["Clients served under each cap", "Higher is better. Lines were seen on the broker, and hollow marks are forecasts. The axis is logarithmic, so a capacity of 0 has no mark."], "clients",
    (broker, cap) => (carried(broker, cap)?.seen >= 1 ? carried(broker, cap).seen : null), (broker, cap) => carried(broker, cap)?.forecast?.clients || null);
} else if (rankings.length > 1 && data.brokers.some((broker) => median(broker, rankings[0].cap))) {
  overCaps(["The median publish under each cap", "Lower is better. The axis is logarithmic."], "publish p50 (ms)", median);
} else if (rankings.length > 0) {
  chooser(lead, "Cap", rankings, (ranking) => capPhrase(ranking.cap), deciding);
} else if (data.cells[0]?.confirmed?.seen.steps.length > 0) {
  capacity(data.cells[0].confirmed);
} else if (data.cells[0]?.forecasts.length > 0) {
  probabilities(lead, caps[0], 1);
}

if (data.cells.some((cell) => cell.forecasts.length > 0)) {
  add(root, "h2", "Forecasts for other numbers of clients");
  add(root, "p", "A session is in time if none of its operations is slower than the limit. Lines are forecasts, and nine times in ten a real run falls within their band. "
    + "Pale marks are measurements of a few seconds each, which scatter more.");
  chooser(root, "Cap", caps, capPhrase, probabilities);
}
if (data.cells.length > 0) {
  if (data.requirements.length > 0) {
    add(root, "h2", "The tests of the requirements");
    add(root, "p", "Each requirement was tested on the broker until the evidence was clear, or the time ran out.");
    chooser(root, "Cap", caps, capPhrase, (view, cap) => {
      const grid = add(view, "div", "", "figures");
      data.requirements.filter((test) => test.cap === cap).forEach((test) => sprt(grid, test.broker + ", " + test.text, test.path));
    });
  }
  add(root, "h2", "One run in detail");
  chooser(root, "Run", data.cells, (cell) => cell.title, (view, cell) => [latencies, overTime, model].forEach((part) => part(view, cell)));
}
