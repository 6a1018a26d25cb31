// Draws how many rules each broker keeps.
const checkups = JSON.parse(document.getElementById("data").textContent);
const counts = (outcomes) => checkups.map((checkup) => checkup.rules.filter((outcome) => outcomes(outcome)).length);

bars(lead, ["The rules of MQTT that were checked", "A bar holds all rules of one broker. A rule is not tested if the broker lacks the feature, or if it came up too rarely."],
  "broker", checkups.map((checkup) => checkup.broker), axis("rules", { minInterval: 1 }), [
    ["kept", counts((outcome) => outcome === "holds")],
    ["broken", counts((outcome) => outcome === "fails")],
    ["not tested", counts((outcome) => outcome !== "holds" && outcome !== "fails")],
  ], { stack: "rules" });
