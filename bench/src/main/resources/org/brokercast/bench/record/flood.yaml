# Each pair has a topic of its own. A publisher sends its next message when the last one has arrived.
qos: 1
payload: 64
groups:
  - {name: publishers, count: 16, stay: true, think: 0ms, weights: {publish: 1}, topic: "flood/{client}"}
  - {name: subscribers, count: 16, fixed: false, listen: true, filters: ["flood/{client}"]}
