// Draws the thesis's figures from the data in the page.
const datasets = JSON.parse(document.getElementById("data").textContent);
const FEATURES = ["active requests", "total subscriptions", "subscribers", "payload (bytes)", "topic (bytes)"];
const OF_A_PUBLISH = 2;

/** One or more series for each operation; for a feature of publishes, for those alone. */
const perOperation = (byName, feature, series) => Object.entries(byName)
  .flatMap(([name, values], i) => (feature < OF_A_PUBLISH || name === "publish" ? series(name, values, colour(i)) : []));

function distributions(view, dataset) {
  const grid = figures(view, "h3", "Latency per operation (figures 3.2, 3.5 and 3.6)", "Of the operations that succeeded.");
  Object.entries(dataset.figures.histograms).forEach(([name, bins], i) => {
    const meanMs = dataset.operations[name].meanMs;
    chart(grid, [name, HISTOGRAM], logAxis("latency (ms)"), [axis("operations (%)")],
      [histogram(name, bins, colour(i)), dashed("mean", [[meanMs, 0], [meanMs, Math.max(...bins.map((bin) => bin[1]))]], "#c00")]);
  });
}

function scatter(view, dataset) {
  const grid = figures(view, "h3", "Latency against each feature (figures 3.3, 3.4 and 3.7 to 3.10)", "The features are what a model knows of an operation. Active requests are other operations that were under way.");
  FEATURES.forEach((feature, f) => chart(grid, ["By " + feature, "Each mark is one operation. Marks that rise to the right are slowed by this input."], axis(feature, { minInterval: 1 }), [logAxis("latency (ms)")],
    perOperation(dataset.figures.scatter, f, (name, rows, color) =>
      [dots(name, rows.map((row) => [row[f + 1], Math.max(row[0], 0.001)]), color, { symbolSize: 4, itemStyle: { opacity: 0.45 } })])));
}

function trends(view, dataset) {
  const grid = figures(view, "h3", "Trends (figures 3.11 and 3.12)", "These charts show how the latency follows the load.");
  FEATURES.slice(0, OF_A_PUBLISH + 1).forEach((feature, f) => chart(grid, ["By " + feature, "A line is the mean, and most operations lie within its band."], axis(feature, { minInterval: 1 }), [axis("latency (ms)", { min: 0 })],
    perOperation(dataset.figures.trends, f, (name, byFeature, color) => {
      const curve = (deviations) => byFeature[f].map(([x, ms, deviation]) => [x, Math.max(0, ms + deviations * deviation)]);
      return [line(name, curve(0), color), band(name, curve(-1), curve(1), color)];
    })));
}

function courses(view, dataset) {
  const grid = figures(view, "h3", "Over time (figures 3.13 to 3.15)", "Means over stretches of operations, in the order of their starts. The cases follow one another.");
  [["All clients", dataset.figures.course], ["Client 0", dataset.figures.courseOfOne]].forEach(([who, stretches]) => {
    const of = (column) => stretches.map((stretch) => [stretch[0], stretch[column]]);
    const thin = { lineStyle: { width: 1 } };
    const time = axis("operations so far", { max: "dataMax" });
    chart(grid, [who + ": latency", "Each step is a new case, with another number of clients."], time, [axis("latency (ms)")], [line("latency", of(1), colour(0), thin)]);
    chart(grid, [who + ": load", "Compare its steps with those of the latency."], time, [axis(FEATURES[0]), axis(FEATURES[1])],
      [line(FEATURES[0], of(2), colour(1), thin), line(FEATURES[1], of(3), colour(2), { ...thin, yAxisIndex: 1 })]);
  });
}

function fits(view, dataset) {
  add(view, "h3", "Predicted against true latency (figures 4.1 to 4.7)");
  chooser(view, "Model", unique(dataset.fits.map((fit) => fit.model)), (model) => model, (inner, model) => {
    const grid = add(inner, "div", "", "figures");
    dataset.fits.filter((fit) => fit.model === model).forEach((fit) =>
      predictions(grid, (fit.asThesis ? "The thesis's way" : "Cases held out") + ": R² " + brief(fit.r2), fit.predictions));
  });
}

if (datasets.length > 0) {
  chooser(lead, "Dataset", datasets, (dataset) => dataset.title, (view, dataset) => {
    const ours = dataset.kinds.map((kind) => dataset.fits.find((fit) => fit.asThesis && fit.model === kind)?.r2);
    const published = dataset.kinds.map((kind) => dataset.published[kind]?.r2);
    const rounded = (scores) => scores.map((score) => (score === undefined ? null : Number(score.toFixed(2))));
    bars(view, ["How well each model predicts single latencies", "A higher bar is a better model. The first two are straight-line fits, and the others neural networks."],
      "model", dataset.kinds.map((kind) => kind.split(" ")[0].replace("-sequence", "-seq")), axis("score (R², 1 is perfect)", { max: 1 }),
      [["ours", rounded(ours)], ...(published.some(Boolean) ? [["the thesis", rounded(published)]] : [])]);
  });
  const root = document.getElementById("charts");
  add(root, "h2", "Figures");
  chooser(root, "Dataset", datasets, (dataset) => dataset.title, (view, dataset) =>
    [distributions, scatter, trends, courses, fits].forEach((part) => part(view, dataset)));
}
