# For the mixed plan.
operators:
  - {name: first, subOperators: [{and: [0, 1, 2], window: 1s, to: [sink]}]}
  - {name: second, subOperators: [{and: [0, 1, 2], window: 1s, to: [sink]}]}
  - {name: third, subOperators: [{and: [0, 1, 2], window: 1s, to: [sink]}]}
  - {name: fourth, subOperators: [{and: [0, 1, 2], window: 1s, to: [sink]}]}
sinks: [sink]
nodes:
  - {name: edge, operators: [first, second, third, fourth], cpu: 3}
