# Two publishers, whose every message goes to all other clients.
rampUp: 2s
groups:
  - {name: publishers, count: 2, stay: true, rate: 5/s, topic: "news/{n}", topics: 10, payload: 100..500, length: 5}
  - {name: readers, listen: true, filters: ["news/#"]}
