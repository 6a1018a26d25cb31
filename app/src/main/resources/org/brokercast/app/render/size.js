// Draws the cores that a fleet needs against its size.
const size = JSON.parse(document.getElementById("data").textContent);
const along = (end) => size.curve.map((point) => [point.clients, point.cores[end]]);

if (size.curve.length > 0) {
  const reading = "The line is the CPU that a fleet of each size needs, and the band is its range. The triangle is your fleet." +
    (size.singleThreaded ? " This broker cannot use more than one core, so a fleet above that needs several brokers." : "");
  const oneCore = size.curve.some((point) => point.cores.high > 1) ? [dashed("one core", [[0, 1], [size.curve.at(-1).clients, 1]])] : [];
  chart(lead, ["CPU needed", reading], axis("clients", { min: 0 }), [axis("CPU (cores)", { min: 0 })], [
    band("range", along("low"), along("high"), colour(0)),
    line("needed", along("value"), colour(0)),
    dots("your fleet", [[size.clients, size.cores.value]], colour(1), { symbolSize: 12 }),
    ...oneCore,
  ]);
}
