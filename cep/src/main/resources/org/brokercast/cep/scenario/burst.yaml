# For 'cep shed', which varies the first producer's rate. Most of its events find no partners.
producers:
  - {to: first, rate: 500, balance: 10}
  - {to: second, rate: 50}
operators:
  - {name: first, subOperators: [{and: [0, 1, 2], window: 2s, to: [sink]}]}
  - {name: second, subOperators: [{and: [0, 1, 2], window: 2s, to: [sink]}]}
sinks: [sink]
nodes:
  - {name: edge, operators: [first, second], cpu: 5}
