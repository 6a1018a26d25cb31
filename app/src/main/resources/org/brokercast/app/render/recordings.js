// Draws the cases of some recordings, by their load.
const { recordings } = JSON.parse(document.getElementById("data").textContent);
const against = (figure) => recordings.map((recording, i) => dots(recording.folder,
  recording.cases.filter((run) => figure in run.figures).map((run) => [run.operationsPerSecond, run.figures[figure]]), colour(i), { symbolSize: 10 }));
const loadAxis = axis("operations a second", { min: 0 });

// A percentile is absent where a load had too few publishes for it.
const percent = [99, 95].find((each) => against("publish p" + each).every((series) => series.data.length > 0)) ?? 50;

chart(lead, ["The time within which " + percent + " % of the publishes are answered", "Each mark is one load. Lower is better, and marks rise where a broker is overloaded. The axis is logarithmic."],
  loadAxis, [logAxis("publish p" + percent + " (ms)", { nameGap: 54 })], against("publish p" + percent));
if (against("CPU per operation").some((series) => series.data.length > 0)) {
  chart(figures(document.getElementById("charts"), "h2", "CPU time", "A busy broker is cheaper for each operation, so compare marks at a like load."),
    ["CPU time for an operation", "Each mark is one load. Lower is better."], loadAxis, [axis("CPU time (µs)", { min: 0 })], against("CPU per operation"));
}
