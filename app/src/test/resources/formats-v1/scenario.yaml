topic: plant/cep
producers:
  - {to: first, rate: 500, balance: 10}
  - {to: first, rates: {1: 20, 2: 5}}
operators:
  - name: first
    inputs: [{topic: plant/doors/+, type: 0}]
    keep: 0.5
    queue: 300
    partialMatches: 200
    subOperators: [{and: [0,1,2], window: 1s, emits: 3, to: [second]}]
  - name: second
    subOperators: [{sequence: [3, 3], window: 5s, to: [out], delay: {mean: 1ms, deviation: 0.2ms}}]
sinks: [out]
nodes:
  - {name: edge, operators: [first], cpu: 5, delay: {mean: 2ms}, within: 250ms}
  - {name: far, operators: [second], remote: true}
