// Draws a load over time and, after a search, latency against load.
const load = JSON.parse(document.getElementById("data").textContent);
const page = document.getElementById("charts");
const over = (figure) => load.timeline.map((second) => [second.seconds, figure(second)]);

if (load.steps) {
  const unit = "maxRate" in load ? "messages a second" : "clients";
  const timed = load.steps.filter((step) => step.p99Ms !== null).sort((a, b) => a.load - b.load);
  const points = (steps, figure) => steps.map((step) => [step.load, step[figure]]);
  chart(lead, ["Latency of " + load.latency + " against load", "Each mark is one run, and 99 % of its latencies lie below it. The limit lies where circles, which met the requirements, give way to triangles."],
    logAxis(unit), [logAxis("latency (ms)")], [
    line("p50", points(timed, "p50Ms"), colour(6)),
    dots("p99, met", points(timed.filter((step) => step.verdict === "holds"), "p99Ms"), colour(0), { symbolSize: 10 }),
    dots("p99, not met", points(timed.filter((step) => step.verdict !== "holds"), "p99Ms"), colour(1), { symbol: "triangle", symbolSize: 11 }),
  ]);
}

const timedStreams = Object.entries(load.streams).flatMap(([name, stream]) => [[name, stream[load.latency]], [name + ", round trip", stream.roundTrip]])
  .filter(([, spread]) => spread?.count > 0);
if (timedStreams.length > 1) {
  const at = (figure, least) => timedStreams.filter(([, spread]) => spread.count >= least).map(([name, spread]) => [Math.max(0.001, spread[figure]), name]);
  chart(figures(page, "h2", "The streams side by side", "Each stream is one kind of message."),
    ["Latency of each stream", "The further right, the slower. A percentile is left out where there were too few messages for it."], logAxis("latency (ms)"),
    [axis("", { type: "category", inverse: true, nameGap: 124, data: timedStreams.map(([name]) => name), axisLabel: { width: 130, overflow: "truncate", fontSize: 11 } })],
    [dots("p50", at("p50Ms", 20), colour(0), { symbolSize: 10 }), dots("p99", at("p99Ms", 299), colour(1), { symbolSize: 11 }), dots("max", at("maxMs", 1), colour(2))]);
}

const counted = load.timeline.find((second) => second.phase === "measuring");
const start = counted ? counted.seconds - counted.length : 0;
const marks = {
  markArea: { silent: true, itemStyle: { color: "#888", opacity: 0.12 }, data: [[{ xAxis: 0 }, { xAxis: start }]] },
  markLine: { silent: true, symbol: "none", label: { formatter: "{b}", position: "insideEndTop" }, data: load.recoveries.map((each) => ({ name: each.event, xAxis: each.atSeconds })) },
};
const time = axis("time (s)", { min: 0 });
const grid = figures(page, "h2", load.steps ? "The last run over time" : "Over time",
  "Each point is one second. In the grey part the clients connect and warm up, and their messages do not count.");
const LATENCY = "Half of a second's latencies lie below its p50, and 99 % below its p99. A broker that keeps up shows level lines. The grey warm-up does not count.";
chart(load.steps ? grid : lead, ["Latency of " + load.latency, LATENCY], time, [logAxis("latency (ms)")], [
  line("p99", over((second) => second.p99Ms), colour(1), marks),
  line("p50", over((second) => second.p50Ms), colour(0)),
]);
chart(grid, ["Messages", "A message is received once for each subscriber. Dips that the sent line lacks are stalls or losses."], time, [axis("messages a second", { nameGap: 54 })], [
  line("sent", over((second) => second.sent / second.length), colour(0), marks),
  line("received", over((second) => second.received / second.length), colour(2)),
]);
chart(grid, ["Clients and errors", "The clients should stay connected, and the errors at 0."], time, [axis("connected clients", { nameGap: 54 }), axis("errors a second", { minInterval: 1, nameGap: 34 })], [
  line("connected", over((second) => second.connected), colour(0), marks),
  line("errors", over((second) => second.errors / second.length), colour(1), { yAxisIndex: 1 }),
]);
if (load.brokerCpuPercent !== null) {
  chart(grid, ["The broker's CPU", "Near its cap, or near 100 % for a broker with one thread, it has no time to spare."], time, [axis("CPU (% of one core)")], [line("used", over((second) => second.brokerCpuPercent), colour(0), marks)]);
}
